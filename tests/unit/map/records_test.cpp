#include "map/records.hpp"

#include "map/checked_lines.hpp"
#include "map/table.hpp"
#include "support/check.hpp"

namespace zero::test {
namespace {

Strings read_all(map::Records&& records, std::string_view input, size_t piece_size) {
  Strings found;
  for (bool has_ended = false; !has_ended;) {
    has_ended = input.empty();
    records.feed(input.substr(0, piece_size));
    input.remove_prefix(std::min(input.size(), piece_size));
    while (std::optional<std::string> record = records.next()) found.push_back(*record);
  }
  return found;
}

Strings records_in(std::string_view input, size_t piece_size = 64 * KiB) {
  return read_all(map::LineRecords(), input, piece_size);
}

std::string rows_in(std::string_view input, size_t piece_size = 64 * KiB) {
  return join(read_all(map::TableRecords(",;\t|", [](const std::string&) {}), input, piece_size), " ");
}

/// "refused", "warned" or "taken".
std::string verdict_on(std::string_view input) {
  std::string verdict = "taken";
  try {
    read_all(map::CheckedLines([&](const std::string&) { verdict = "warned"; }), input, 64 * KiB);
  } catch (const Error&) {
    return "refused";
  }
  return verdict;
}

TEST_CASE("records are the same however the input is cut into pieces", "[map]") {
  const size_t piece_size = GENERATE(1, 2, 7, 1000);
  CHECK(
      records_in(
          "\xEF\xBB\xBFone\r\n\r\n \t\n  two \r{\"a\": 1}\r{\r\n  \"b\": {\r\n  }\r\n}\r\n[\n  1\n]\n}\nlast",
          piece_size) ==
      Strings{"one", "  two ", "{\"a\": 1}", "{\n  \"b\": {\n  }\n}", "[\n  1\n]", "}", "last"});
  CHECK(records_in("", piece_size).empty());
}

TEST_CASE("input that holds no records is refused by its line", "[map]") {
  CHECK_THROWS_WITH(records_in("a\n\n{\n  \"b\": 1\n"), StartsWith("line 3: ") && Contains("has no end"));
  CHECK_THROWS_WITH(records_in("a\n{\n  b\n}\n"), StartsWith("line 2: ") && Contains("not valid JSON"));
  CHECK_THROWS_WITH(records_in(std::string("a\nb\0c", 5)), StartsWith("line 2: ") && Contains("NUL"));
  CHECK_THROWS_WITH(records_in("a\n\ncaf\xE9\n"), StartsWith("line 3: ") && Contains("not UTF-8"));
  CHECK_THROWS_WITH(records_in("[\n\"\xFF\"\n]\n"), StartsWith("line 2: ") && Contains("iconv"));
  const std::string half(map::max_record_size / 2 + 1, 'x');
  CHECK_THROWS_WITH(records_in(concat("a\n", half, half)), StartsWith("line 2: ") && Contains("limit"));
  CHECK_THROWS_WITH(records_in(concat("[\n", half, "\n", half)),
                    StartsWith("line 1: ") && Contains("16 MiB"));
}

TEST_CASE("a table reads the same however it was saved", "[map]") {
  const std::string saved =
      GENERATE("id,text\n1,\"a, \"\"b\"\"\nc\"\n2,é\n",
               "\xEF\xBB\xBF"
               "id,text\r\n1,\"a, \"\"b\"\"\r\nc\"\r\n2,é",
               "id;text\r1;\"a, \"\"b\"\"\rc\"\r\r;\r2;é\r", "sep=|\nid|text\n1|\"a, \"\"b\"\"\nc\"\n2|é\n",
               "Tickets\nid\ttext\n1\t\"a, \"\"b\"\"\nc\"\n2\té\n",
               "Tickets,,,\n,,,\n id ,text,,\n1,\"a, \"\"b\"\"\nc\",,\n2,é,,\n,,,\n",
               "\"id\";\"text\"\n\"1\";\"a, \"\"b\"\"\nc\"\n\"id\";\"text\"\n\"2\";\"é\"\n",
               "id, text\n1, \"a, \"\"b\"\"\nc\"\n2, é\n");
  INFO(saved);
  CHECK(rows_in(saved, GENERATE(1, 1000)) == R"({"id":"1","text":"a, \"b\"\nc"} {"id":"2","text":"é"})");
}

TEST_CASE("each column of a table gets a name of its own, and each cell stays as it is", "[map]") {
  CHECK(rows_in(",a,a\n0, 007,5\" disk\n") == R"({"column_1":"0","a":" 007","a_2":"5\" disk"})");
  CHECK(rows_in("price;name\n1,5;a\n2,5;b\n") == R"({"price":"1,5","name":"a"} {"price":"2,5","name":"b"})");
  CHECK(rows_in("note\na; b\nc\n") == R"({"note":"a; b"} {"note":"c"})");
  for (const char* tsv : {"a\tb\nx\ty\n", "a;b\nx;y\n"})
    CHECK(read_all(map::TableRecords("\t,;", {}), tsv, 100) == Strings{R"({"a":"x","b":"y"})"});
  CHECK((rows_in("").empty() && rows_in("a,b\n").empty()));
}

TEST_CASE("what an export says about itself is no header", "[map]") {
  const std::string above =
      GENERATE("Account:,12345,\nPeriod:,Jan,\n,,\n", "Account:,12345\nPeriod:,Jan\n\n",
               "Report,,Made today\n,,\n", "Export,,\nMade:,2024-01-01,\n,,\n", "Sales in May\n");
  INFO(above);
  CHECK(rows_in(above + "a,b,c\n1,x,y\n") == R"({"a":"1","b":"x","c":"y"})");
  CHECK(rows_in("a,2020,c\nx,y,z\n\nu,v,w\n") ==
        R"({"a":"x","2020":"y","c":"z"} {"a":"u","2020":"v","c":"w"})");
  CHECK(rows_in("0,1\nx,y\n") == R"({"0":"x","1":"y"})");
}

TEST_CASE("a table that could be misread is refused by its line", "[map]") {
  const auto [saved, line, cause] =
      GENERATE(table<std::string, int, std::string>({{"a,b\nx,y\nx,y,z\nx,y\n", 3, "3 cells"},
                                                     {"a,b\nx,y\nx\nx,y\n", 3, "1 cell"},
                                                     {"a,b\nx,\"y\nx,y\n", 2, "never closed"},
                                                     {"a,b\nx,\"y\"z\n", 2, "quote"},
                                                     {"1,Ann\n2,Bob\n", 1, "column names"},
                                                     {"a,b;c\nd,e;f\n", 1, "sep="},
                                                     {"tags\nred;blue\ngreen;black\n", 1, "title"},
                                                     {"review\nGood, cheap\nBad, dear\n", 1, "title"},
                                                     {"a,b\nx,caf\xE9\n", 2, "UTF-8"}}));
  INFO(saved);
  CHECK_THROWS_WITH(rows_in(saved), StartsWith(concat("line ", line, ": ")) && Contains(cause));
}

TEST_CASE("an array gives its elements as they are spelt", "[map]") {
  const auto elements = [piece_size = GENERATE(1, 1000)](std::string_view input) {
    return read_all(map::ArrayRecords(), input, piece_size);
  };
  CHECK(elements("\xEF\xBB\xBF [ {\"z\": 1.10, \"a\": \"],\\\"\"},\r\n\"a\\tb\" , [1,2],null]\n") ==
        Strings{R"({"z": 1.10, "a": "],\""})", "a\tb", "[1,2]", "null"});
  CHECK(elements("[ ]").empty());
  CHECK_THROWS_WITH(elements("[1,\n2,]"), StartsWith("line 2: ") && Contains("not valid JSON"));
  CHECK_THROWS_WITH(elements("[1,\n{"), StartsWith("line 2: ") && Contains("no end"));
  CHECK_THROWS_WITH(elements("[1]\n[2]"), StartsWith("line 2: ") && Contains("jsonl"));
  CHECK_THROWS_WITH(elements(" \xEF\xBB\xBF[]"), Contains("does not start"));
  CHECK_THROWS_WITH(elements("{}"), Contains("jsonl"));
  CHECK(json::fields_of(R"( {"z": 1.10, "a": "x\n", "n": null, "o": {"b": [1, 2]}} )") ==
        json::Fields{{"z", "1.10"}, {"a", "x\n"}, {"n", ""}, {"o", R"({"b": [1, 2]})"}});
}

TEST_CASE("input with no format is not taken for lines in silence if it is a table or an array", "[map]") {
  for (const char* input : {"id,name\n1,Ann\n2,Bob\n(2 rows)\n", "\xEF\xBB\xBFname;city\r\nAnn;Oslo\r\n",
                            "[{\"a\":1},\n{\"a\":2}]", "[\n  1\n]\n"})
    CHECK(verdict_on(input) == "refused");
  for (const char* input :
       {"name,city\nAnn,Oslo\n", "Name;Preis, netto\nA;1,5\nB;2,5\n", "a.txt\t12\nb.txt\t7\n"})
    CHECK(verdict_on(input) == "warned");
  for (const char* input : {"", "a\nb\n", "Hi, there\nBye, now\n", "[1,2]\n[3,4]\n", "[INFO] up\n",
                            "{\"a\":1,\"b\":2}\n{\"a\":1,\"b\":2}\n"})
    CHECK(verdict_on(input) == "taken");
}

}  // namespace
}  // namespace zero::test

#include "support/model_frames.hpp"

#include <nlohmann/json.hpp>

namespace zero::test {
namespace {

std::string dumped_part(const Json& whole, const std::string& pointer) {
  const Json::json_pointer path(pointer);
  return whole.contains(path) ? json::dump(whole.at(path)) : "absent";
}

}  // namespace

std::string frames(const Strings& payloads) {
  std::string bytes;
  for (const std::string& payload : payloads)
    bytes += concat("data: ", replace_all(payload, "\n", " "), "\n\n");
  return bytes;
}

std::string chunk(std::string_view delta, std::string_view finish_reason) {
  return concat(R"({"choices": [{"index": 0, "delta": )", delta, R"(, "finish_reason": )", finish_reason,
                "}]}");
}

Step chat_stream(const Strings& deltas, std::string_view finish_reason) {
  Strings payloads;
  for (const std::string& delta : deltas) payloads.push_back(chunk(delta));
  payloads.insert(payloads.end(), {chunk("{}", json::dump(finish_reason)), "[DONE]"});
  return streams(frames(payloads));
}

std::string error_body(std::string_view message) {
  return json::dump({{"error", {{"message", message}}}});
}

Step fails_briefly(int status, std::string body) {
  return fails(status, std::move(body), {{"Retry-After", "0"}});
}

Step breaks_off_after(std::string bytes) {
  return [bytes = std::move(bytes)](const HttpRequest&, HttpConnection& connection) {
    connection.start_stream();
    connection.send_chunk(bytes);
    connection.hang_up();
  };
}

Step dribbles(Turn turn) {
  return [turn = std::move(turn)](const HttpRequest& request, HttpConnection& connection) {
    connection.start_stream();
    for (const char byte : join(events_of(api_of(request), turn, 1), "")) connection.send_chunk({&byte, 1});
    connection.end_stream();
  };
}

std::string sent(const ModelServer& server, size_t request, const std::string& pointer) {
  return part_of(server.http().requests().at(request).body, pointer);
}

std::string part_of(std::string_view json, const std::string& pointer) {
  return dumped_part(json::parse(json), pointer);
}

Strings event_parts(std::string_view output, std::string_view type, const std::string& pointer) {
  Strings parts;
  for (const Json& event : json_lines(output, type)) parts.push_back(dumped_part(event, pointer));
  return parts;
}

}  // namespace zero::test

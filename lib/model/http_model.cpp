#include "model/http_model.hpp"

#include <nlohmann/json.hpp>

#include "base/backoff.hpp"
#include "base/utf8.hpp"
#include "model/reply_stream.hpp"
#include "model/request.hpp"
#include "os/random.hpp"
#include "os/wait.hpp"

namespace zero::model {
namespace {

constexpr Duration first_backoff = 500ms;
constexpr Duration longest_backoff = 30s;
/// A model that produces a malformed turn this often will go on doing so, and each try is paid for.
constexpr int64_t max_slip_retries = 2;
constexpr size_t max_message_cells = 500;
constexpr Duration longest_wait_before_fallback = 10s;
constexpr std::string_view nudge = "Go on with the task, or give your final answer if it is done.";

/// Between half and all of a doubling delay, so that runs which failed together don't return together.
Duration backoff(int64_t retry) {
  const Duration full = Backoff{first_backoff, longest_backoff}.after(retry);
  return full / 2 + Duration(os::random_below(full.count() / 2));
}

std::optional<int64_t> lowest(std::optional<int64_t> a, std::optional<int64_t> b) {
  return a && b ? std::min(a, b) : std::max(a, b);
}

bool objects_to_effort(std::string_view words) {
  return std::ranges::any_of(std::array{"effort", "thinking level", "thinking_level", "thinking.type"},
                             [&](const char* field) { return contains(words, field); });
}

/// A turn that the server calls complete may still be neither an answer nor calls.
void require_substance(const Draft& draft) {
  const bool calls_were_lost =
      draft.calls.empty() && (draft.detail == "tool_calls" || draft.detail == "tool_use");
  if (calls_were_lost || std::ranges::any_of(draft.calls, &std::string::empty, &ToolCall::name)) {
    throw Fault(Fault::Kind::slip, "the model's tool call did not arrive whole");
  }
  if (draft.calls.empty() && trim(draft.emitter.text()).empty()) {
    Fault fault(Fault::Kind::slip, "the model's turn was empty; the prompt may not fit the window");
    fault.is_empty_turn = true;
    throw std::move(fault);
  }
}

bool is_outage(const Error& error) {
  const auto* fault = dynamic_cast<const Fault*>(&error);
  return error.exit() == Exit::try_later || (fault && fault->kind == Fault::Kind::exhausted);
}

/// A server may serve a request in another tier than was asked for. One that we know has flex need not say
/// so.
std::optional<Money> cost_of(const Tokens& tokens, const Query& query, const Draft& draft) {
  if (draft.cost || !query.model.price) return draft.cost;
  const bool was_flex =
      query.is_flex && (draft.tier.empty() ? !query.model.provider.empty() : draft.tier.ends_with("flex"));
  return query.model.price->scaled(was_flex ? 50 : 100).of(tokens);
}

}  // namespace

HttpModel::HttpModel(Selection selection, CallOptions options, const os::Environment& environment,
                     mask::Masker& masker)
    : selection_(std::move(selection)),
      options_(std::move(options)),
      environment_(environment),
      masker_(masker),
      dialect_(selection_.provider),
      client_(environment, options_.timeouts, options_.connection) {
  if (!environment.get("ZERO_DISABLE_PROMPT_CACHE_KEY").empty()) dialect_.omitted.insert("prompt_cache_key");
}

Reply HttpModel::complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                          EventSink& events) {
  DeltaEmitter emitter(events);
  dialect_.fitting_cap.reset();
  const Tariff tariff{selection_.provider.name, selection_.model.id, selection_.model.price};
  for (Failures failures;;) {
    // A limit above what the model can give anyway is left out, since servers reject one that is too high.
    const int64_t allowed = meter.admit(conversation, most_output(), tariff);
    const std::optional<int64_t> max_output = allowed < most_output() ? std::optional(allowed) : std::nullopt;
    const std::optional<Conversation> changed = mended(conversation, failures);
    Query query = query_for(changed ? *changed : conversation, max_output);
    query.answer_schema = answer_schema;
    query.is_flex = options_.is_flex && !failures.flex_was_full && dialect_.sends("service_tier") &&
                    dialect_.sends("serviceTier");
    const std::string body = encoder_.body(query);
    try {
      Reply reply = attempt(query, body, emitter, events);
      if (reply.finish == Finish::cut && max_output && query.max_output == max_output)
        reply.finish = Finish::capped;
      return reply;
    } catch (const Error& error) {
      if (const std::optional<std::string> remedy = mend(error, query, body, failures)) {
        events.emit(event::Warning{concat(describe(error), "; trying again, ", *remedy)});
      } else {
        wait_to_retry(error, failures, events);
      }
    }
  }
}

std::optional<Conversation> HttpModel::mended(const Conversation& conversation, const Failures& failures) {
  refused_.foresee(conversation, [&](const Image& image) {
    return selection_.model.vision &&
           !(image.media_type == "image/gif" && selection_.model.provider == "google");
  });
  std::optional<Conversation> changed = refused_.left_out_of(conversation);
  if (failures.was_empty && std::holds_alternative<ToolResults>(conversation.messages().back())) {
    if (!changed) changed = conversation;
    changed->append(UserMessage{std::string(nudge)});
  }
  return changed;
}

std::optional<std::string> HttpModel::mend(const Error& error, const Query& query, std::string_view body,
                                           Failures& failures) {
  const auto* fault = dynamic_cast<const Fault*>(&error);
  if (query.is_flex && error.exit() == Exit::try_later) {
    failures.flex_was_full = true;
    return "in the standard tier";
  }
  if (!fault) return std::nullopt;
  failures.was_empty |= fault->is_empty_turn;
  Key& key = selection_.key;
  if (fault->kind == Fault::Kind::forbidden && key && key->is_renewable &&
      !std::exchange(failures.key_was_refused, true)) {
    refused_key_ = std::exchange(key->value, "");
    return "with a renewed key";
  }
  return mend_request(*fault, query, body);
}

std::optional<std::string> HttpModel::mend_request(const Fault& fault, const Query& query,
                                                   std::string_view body) {
  config::WireFormat& format = selection_.provider.format;
  const bool is_rejected = fault.kind == Fault::Kind::rejected;
  if (is_rejected && format == config::WireFormat::chat && contains(fault.words, "v1/responses")) {
    format = config::WireFormat::responses;
    return "with the Responses API (\"apiFormat\": \"responses\" saves this request)";
  }
  if (const Effort usual = std::clamp(query.effort.value_or(Effort::low), Effort::low, Effort::high);
      is_rejected && query.effort && usual != query.effort && objects_to_effort(fault.words)) {
    options_.effort = usual;
    if (query_for(query.conversation, std::nullopt).effort != query.effort)
      return concat("at the effort ", name_of(usual));
  }
  if (std::optional<std::string> remedy = dialect_.adapt(fault, body, query.max_output)) return remedy;
  return refused_.learn(fault, query.conversation);
}

int64_t HttpModel::most_output() const {
  const config::ModelInfo& model = selection_.model;
  return model.max_output > 0 ? model.max_output : std::max(model.context_window, usual_context_window) / 4;
}

Query HttpModel::query_for(const Conversation& conversation, std::optional<int64_t> max_output) const {
  const config::ModelInfo& model = selection_.model;
  std::optional<int64_t> cap = lowest(max_output, lowest(dialect_.largest_cap, dialect_.fitting_cap));
  if (wire().default_cap) cap = lowest(cap, wire().default_cap(model));
  if (model.max_output_is_configured) cap = lowest(cap, model.max_output);
  return {conversation,
          model,
          dialect_,
          selection_.provider.format,
          concat(selection_.provider.name, " ", name_of(selection_.provider.format), " ", model.id),
          options_.effort ? std::optional(model.nearest_effort(*options_.effort)) : std::nullopt,
          cap};
}

Reply HttpModel::attempt(const Query& query, std::string_view body, DeltaEmitter& emitter,
                         EventSink& events) {
  emitter.start_attempt();
  Draft draft(emitter, selection_.provider.parse_think_tags);
  const std::unique_ptr<Decoder> decoder = wire().decoder(draft);
  Json native;
  bool accepted = false;
  try {
    Key& key = selection_.key;
    if (key && key->is_due())
      key = credential::fetch_key(selection_.provider, environment_, masker_, refused_key_);
    refused_key_.clear();
    net::Response& response =
        client_.send(turn_request(selection_.provider, key, query.model.id, body, query.is_flex));
    accepted = response.status() / 100 == 2;
    read_reply(response, *decoder, draft, options_.timeouts.idle);
    native = decoder->conclude();
    if (draft.finish == Finish::complete) require_substance(draft);
  } catch (const Failure& failure) {
    // A server keeps generating, and billing, for a request that we have abandoned.
    report_failure(query, draft, accepted || dynamic_cast<const Stop*>(&failure), events);
    throw;
  }
  if (draft.finish != Finish::complete && draft.finish != Finish::paused) draft.calls.clear();
  Reply reply{{emitter.finish(), std::move(draft.calls)}, *draft.finish, draft.detail};
  // A cut turn's items may hold half a call, which must never be sent back.
  if (!native.is_null() && (reply.finish == Finish::complete || reply.finish == Finish::paused)) {
    reply.message.native = {query.binding(), json::dump(native)};
  }
  report_usage(query, draft, estimate_tokens(reply.message), false, events);
  warn_if_prompt_was_cut(query, draft, events);
  return reply;
}

/// What was generated is billed, whether or not it arrived whole.
void HttpModel::report_failure(const Query& query, const Draft& draft, bool was_taken_on,
                               EventSink& events) const {
  if (was_taken_on) {
    return report_usage(query, draft, estimate_tokens(UserMessage{std::string(draft.emitter.text())}), true,
                        events);
  }
  events.emit(event::Usage{.model = selection_.model.id,
                           .cost = selection_.model.price ? std::optional(Money()) : std::nullopt,
                           .failed = true});
}

void HttpModel::report_usage(const Query& query, const Draft& draft, int64_t estimated_output, bool failed,
                             EventSink& events) const {
  const bool counted = draft.tokens && draft.tokens->total() > 0;
  Tokens tokens = counted ? *draft.tokens : Tokens{.input = query.conversation.estimated_tokens()};
  // A stream that was cut has at most the count from its start.
  const bool estimated = !counted || (failed && !draft.finish && tokens.output < estimated_output);
  if (estimated) tokens.output = estimated_output;
  events.emit(event::Usage{selection_.model.id, tokens, cost_of(tokens, query, draft), estimated, failed});
}

/// Ollama silently drops the start of a long prompt. Its token count is the only sign.
void HttpModel::warn_if_prompt_was_cut(const Query& query, const Draft& draft, EventSink& events) {
  constexpr int64_t smallest_window = 4096;
  const int64_t sent = query.conversation.estimated_tokens();
  const int64_t counted = draft.tokens.value_or(Tokens()).prompt();
  const bool looks_cut = sent > smallest_window && counted > 0 && counted * 5 < sent * 2;
  if (looks_cut && selection_.provider.format == config::WireFormat::chat &&
      !std::exchange(warned_of_cut_prompt_, true)) {
    events.emit(event::Warning{
        concat(selection_.provider.name, " counted ", counted, " tokens in a prompt of about ", sent,
               ", so it may have cut it; raise the server's window or set contextWindow")});
  }
}

/// Throws the final Error if there is to be no such retry.
void HttpModel::wait_to_retry(const Error& error, Failures& failures, EventSink& events) const {
  const auto* fault = dynamic_cast<const Fault*>(&error);
  if (fault && fault->kind == Fault::Kind::overflow) throw Overflow(describe(error));
  const auto give_up = [&](const std::string& remark) {
    if (is_outage(error)) throw Unavailable(error.exit(), describe(error) + remark);
    throw Error(error.exit(), describe(error) + remark);
  };
  if (fault ? !fault->is_worth_retrying() : error.exit() != Exit::try_later) give_up("");

  const bool slipped = fault && fault->kind == Fault::Kind::slip;
  const bool falls_back = is_outage(error) && options_.has_fallback && options_.has_fallback();
  const int64_t retry = ++failures.all;
  if (slipped) ++failures.slips;
  const int64_t allowed = slipped ? std::min(retry + max_slip_retries - failures.slips, options_.max_retries)
                          : falls_back ? options_.max_retries_before_fallback
                                       : options_.max_retries;
  const Duration wait = fault && fault->retry_after ? *fault->retry_after : slipped ? 0ms : backoff(retry);
  // The runs that would be held back have the fallback too.
  if (options_.on_rate_limit && !falls_back && fault && (fault->is_rate_limit || fault->retry_after))
    options_.on_rate_limit(wait);
  if (retry > allowed) give_up(retry > 1 ? concat(" (tried ", retry, " times)") : "");
  if (wait > (falls_back ? longest_wait_before_fallback : longest_retry_after))
    give_up(concat(" (it asks for a wait of ", format_duration(wait), ")"));
  events.emit(event::Retrying{retry, allowed, wait, describe(error)});
  os::sleep_for(wait);
}

std::string HttpModel::describe(const Error& error) const {
  // Masked before it is cut short, since half a key would not be recognised.
  std::string text =
      concat(selection_.provider.name, ": ", utf8::one_line(masker_.mask(error.what()), max_message_cells));
  const auto* fault = dynamic_cast<const Fault*>(&error);
  if (fault && fault->kind == Fault::Kind::forbidden) {
    text +=
        selection_.key ? "; check the key in " + selection_.key->source : "; it wants a key, and none is set";
  } else if (fault && fault->kind == Fault::Kind::overflow) {
    text += "; the conversation does not fit the model's window";
  } else if (fault && fault->kind == Fault::Kind::stopped) {
    text +=
        "; the provider stopped this run under its policy, so look at the session before you run it again";
  } else if (fault && (fault->status == 404 || fault->status == 410)) {
    text += concat("; check the model '", selection_.model.id, "' and the address ",
                   selection_.provider.base_url.shown());
  }
  return text;
}

}  // namespace zero::model

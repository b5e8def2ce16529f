#pragma once

#include <functional>

#include "mask/masker.hpp"
#include "model/refused_parts.hpp"
#include "model/request_encoder.hpp"
#include "model/selection.hpp"
#include "net/http_client.hpp"

namespace zero::model {

struct CallOptions {
  std::optional<Effort> effort;
  int64_t max_retries;
  net::Timeouts timeouts;
  bool is_flex = false;
  /// Whether another model would take over. A few seconds are then all that an outage is given.
  std::function<bool()> has_fallback;
  int64_t max_retries_before_fallback = 0;
  /// Receives the time to wait before the next request to the provider, even when no retry follows.
  std::function<void(Duration)> on_rate_limit;
  std::shared_ptr<net::Connection> connection;  ///< one that earlier runs have used; null for one of its own
};

/// A model behind an HTTP API. Every call goes through here, so every call retries alike.
class HttpModel : public Model {
 public:
  HttpModel(Selection selection, CallOptions options, const os::Environment& environment,
            mask::Masker& masker);

  Reply complete(const Conversation& conversation, const Json* answer_schema, Meter& meter,
                 EventSink& events) override;
  int64_t window() const override { return selection_.model.context_window; }

 private:
  /// The failures of one turn.
  struct Failures {
    int64_t all = 0;
    int64_t slips = 0;
    bool was_empty = false;  ///< after tool results, where the same request would get the same silence
    bool flex_was_full = false;
    bool key_was_refused = false;
  };

  const Wire& wire() const { return wire_for(selection_.provider.format); }
  /// Changes what `fault` objects to, and says what. Nothing if it has no remedy.
  std::optional<std::string> mend(const Error& error, const Query& query, std::string_view body,
                                  Failures& failures);
  std::optional<std::string> mend_request(const Fault& fault, const Query& query, std::string_view body);
  /// Nothing if it can be sent as it is.
  std::optional<Conversation> mended(const Conversation& conversation, const Failures& failures);
  int64_t most_output() const;
  Query query_for(const Conversation& conversation, std::optional<int64_t> max_output) const;
  Reply attempt(const Query& query, std::string_view body, DeltaEmitter& emitter, EventSink& events);
  void report_failure(const Query& query, const Draft& draft, bool was_taken_on, EventSink& events) const;
  void report_usage(const Query& query, const Draft& draft, int64_t estimated_output, bool failed,
                    EventSink& events) const;
  void warn_if_prompt_was_cut(const Query& query, const Draft& draft, EventSink& events);
  void wait_to_retry(const Error& error, Failures& failures, EventSink& events) const;
  std::string describe(const Error& error) const;

  Selection selection_;
  CallOptions options_;
  const os::Environment& environment_;
  mask::Masker& masker_;
  std::string refused_key_;
  Dialect dialect_;
  RefusedParts refused_;
  RequestEncoder encoder_;
  net::HttpClient client_;
  bool warned_of_cut_prompt_ = false;
};

}  // namespace zero::model

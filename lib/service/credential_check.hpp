#pragma once

#include "credential/source.hpp"
#include "credential/verdict.hpp"
#include "service/check.hpp"
#include "setup/setup.hpp"

namespace zero::service {

/// Whether a process with another environment, such as a cron job, would find the credential.
enum class OtherEnvironment { same, other, missing };

struct CredentialReport {
  std::string name;  ///< a provider's, or "gateway"
  credential::Resolution finding;
  std::string fault;  ///< why there is none to use; empty if there is, or none is needed
  OtherEnvironment under_cron = OtherEnvironment::missing;
  OtherEnvironment under_systemd =
      OtherEnvironment::missing;  ///< with the variables that zero hatch-install passes on
  std::optional<credential::KeyVerdict> live;

  CheckResult summary() const;
};

/// The credential of this name or, with none, all that are set up. A command runs at most once.
std::vector<CredentialReport> inspect_credentials(const setup::Setup& setup, const std::string& name,
                                                  credential::Commands commands);
/// Fills in `live`. It spends no tokens and changes nothing.
void ask_server(CredentialReport& report, const setup::Setup& setup);

/// Where `zero credential set` keeps a credential.
struct CredentialSlot {
  std::string name;
  Path file;
  Strings variables;
};
CredentialSlot slot_for(const setup::Setup& setup, const std::string& name);

/// Of a file or, if there is none, nothing.
std::optional<mode_t> mode_of(const credential::CredentialSource& source);

}  // namespace zero::service

#include "sw/cli/exit_status.hpp"

#include <algorithm>
#include <exception>
#include <new>

#include "model/core/errors.hpp"
#include "sw/cli/arguments.hpp"
#include "sw/cli/run_options.hpp"
#include "tb/mismatch.hpp"

namespace weft::cli {

int exit_status_of(const std::function<void()>& command, std::span<const std::string> arguments,
                   std::ostream& errors) {
  std::string message;
  int status = 1;
  try {
    command();
    return 0;
  } catch (const BadInput& error) {
    message = error.what();
    std::ranges::replace(message, '\n', ' ');  // A file's name may hold one.
    status = 2;
  } catch (const tb::Mismatch& error) {
    message = std::string(error.what()) + "\nTo run it again with waves:\n  " +
              command_with_waves(arguments, error.instance());
  } catch (const std::bad_alloc&) {
    message = "the run needs more memory than this machine gives it";
  } catch (const std::exception& error) {
    message = error.what();
  }
  errors << "weft: " << harmless(message) << '\n';
  return status;
}

}  // namespace weft::cli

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
  try {
    command();
    return 0;
  } catch (const BadInput& error) {
    std::string message = error.what();
    std::ranges::replace(message, '\n', ' ');  // A file's name may hold one.
    errors << "weft: " << harmless(message) << '\n';
    return 2;
  } catch (const tb::Mismatch& error) {
    errors << "weft: " << error.what() << "\nTo run it again with waves:\n  "
           << harmless(command_with_waves(arguments, error.instance())) << '\n';
  } catch (const std::bad_alloc&) {
    errors << "weft: the run needs more memory than this machine gives it\n";
  } catch (const std::exception& error) {
    errors << "weft: " << harmless(error.what()) << '\n';
  }
  return 1;
}

}  // namespace weft::cli

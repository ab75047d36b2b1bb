// The `ordkit` command. It exits with 0, with 1 for a failure, or with 2 for wrong usage.
#include <exception>
#include <new>

#include "arguments.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "ordkit/host/usage_error.hpp"

int main(int argc, char** argv) {
  using namespace ordkit;
  const auto fail = [](std::string_view message, int status) {
    cli::exit_if_signalled();
    cli::Console(false).error(message);
    return status;
  };
  try {
    cli::catch_signals();
    const cli::Arguments arguments = cli::parse_arguments(argc, argv);
    cli::Console console(arguments.quiet);
    return cli::execute(arguments, console) ? 0 : 1;
  } catch (const Cancelled&) {
    return fail("cancelled", 1);
  } catch (const UsageError& failure) {
    return fail(failure.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& failure) {
    return fail(failure.what(), 1);
  }
}

#include <exception>
#include <new>

#include "base/error.hpp"
#include "cli/console.hpp"
#include "experiments/plan/plan.hpp"

int main(int argc, char** argv) {
  using namespace berth::cli;
  constexpr int kFailure = 1;
  constexpr int kBadInput = 2;
  constexpr int kNoFleet = 3;
  try {
    if (const auto call = parse_arguments({argv, static_cast<std::size_t>(argc)}, commands()))
      call->command->run(call->options);
    return 0;
  } catch (const berth::InputError& error) {
    print_error(error.what());
    return kBadInput;
  } catch (const berth::plan::NoFleet& error) {
    print_error(error.what());
    return kNoFleet;
  } catch (const std::bad_alloc&) {
    print_error("out of memory");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return kFailure;
}

// Faults in C++, planted on purpose.
#include <iterator>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "check/scenario.h"

// NOLINTBEGIN(clang-analyzer-*): these are the faults under test

struct Widget {
    std::vector<char> bytes = std::vector<char>(201);
    char padding[200 - sizeof(std::vector<char>)] = {};
};

SCENARIO leaks()
{
    opaque(new Widget);    // @lost_object
    opaque(new char[202]); // @lost_array
}

SCENARIO faults()
{
    char *array = new char[24]; // @array_made
    static_cast<volatile char *>(opaque(array))[24] = 0;
    delete[] array; // @array_deleted

    auto *number = new int;                    // @number_made
    delete static_cast<int *>(opaque(number)); // @number_deleted
    delete static_cast<int *>(opaque(number)); // @number_deleted_again
    opaque(nullptr);
}

// NOLINTEND(clang-analyzer-*)

SCENARIO clean()
{
    static std::map<std::string, std::shared_ptr<Widget>> destroyed_at_exit;
    static auto *const never_destroyed = new std::vector<std::string>;
    for (int i = 0; i < 100; i++) {
        try {
            destroyed_at_exit[std::to_string(i)] = std::make_shared<Widget>();
            throw std::runtime_error(std::string(100, 'x'));
        } catch (const std::exception &error) {
            never_destroyed->emplace_back(error.what());
        }
    }
}

SCENARIO uncaught()
{
    throw std::runtime_error("nobody catches this"); // @thrown
}

int main(int, char **argv)
{
    static const scenario scenarios[] = {NAMED(leaks), NAMED(faults), NAMED(clean), NAMED(uncaught)};
    return run_scenarios(scenarios, std::size(scenarios), argv + 1);
}

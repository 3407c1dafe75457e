#pragma once

#include "warpfit/support/error.hpp"

#include <string>

namespace warpfit {

/// A compiler refused its input. what() is one line, and output() is all that the compiler printed.
class CompilerError : public InputError {
public:
    CompilerError(const std::string& message, const std::string& output) : InputError(message), m_output(output) {}

    [[nodiscard]] const char* output() const { return m_output.what(); }

private:
    std::runtime_error m_output; ///< Not a string, because an exception must copy without throwing.
};

} // namespace warpfit

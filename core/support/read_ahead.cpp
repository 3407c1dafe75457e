#include "warpfit/support/read_ahead.hpp"

#include "warpfit/support/numbers.hpp"

#include <future>

namespace warpfit {
namespace {

class ReadAhead {
public:
    explicit ReadAhead(Stream source) : m_source(std::move(source)) {}

    std::string_view next() {
        if (m_fetching.valid()) {
            m_fetching.get();
        } else {
            fetch();
        }
        m_given.swap(m_coming);
        m_coming.clear();
        if (m_given.empty() && m_error) {
            std::rethrow_exception(m_error);
        }
        if (!m_isAtEnd) {
            m_fetching = std::async(std::launch::async, &ReadAhead::fetch, this);
        }
        return m_given;
    }

private:
    void fetch() {
        try {
            while (!m_isAtEnd && m_coming.size() < 2 * mebibyte) {
                const std::string_view piece = m_source();
                m_coming += piece;
                m_isAtEnd = piece.empty();
            }
        } catch (...) {
            m_error = std::current_exception();
            m_isAtEnd = true;
        }
    }

    Stream m_source;
    std::string m_given;
    std::string m_coming;
    std::exception_ptr m_error;
    bool m_isAtEnd = false;
    std::future<void> m_fetching; ///< Last, so that it is waited for before the rest goes.
};

} // namespace

Stream readAhead(Stream source) {
    return [state = std::make_shared<ReadAhead>(std::move(source))] { return state->next(); };
}

} // namespace warpfit

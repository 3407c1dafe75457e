#pragma once

#include <QString>
#include <QTextStream>

#include <algorithm>
#include <chrono>
#include <vector>

namespace warpfit::bench {

template <typename Work>
double millisecondsFor(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double percentile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

/// Prints figures beside their targets. Its status is 1 once one has missed.
class Figures {
public:
    static void note(const QString& name, double value, const QString& unit) { print(name, value, unit, {}); }

    void atMost(const QString& name, double value, double target, const QString& unit) {
        judge(name, value, unit, QString("at most %1").arg(target), value <= target);
    }
    void atLeast(const QString& name, double value, double target, const QString& unit) {
        judge(name, value, unit, QString("at least %1").arg(target), value >= target);
    }

    [[nodiscard]] int status() const { return m_status; }

private:
    static void print(const QString& name, double value, const QString& unit, const QString& verdict) {
        QTextStream(stdout) << QString("%1 %2 %3 %4").arg(name, -62).arg(value, 9, 'f', 2).arg(unit, -5).arg(verdict)
                            << '\n';
    }
    void judge(const QString& name, double value, const QString& unit, const QString& target, bool met) {
        print(name, value, unit, (met ? "ok: " : "MISSED: ") + target);
        m_status = met ? m_status : 1;
    }

    int m_status = 0;
};

} // namespace warpfit::bench

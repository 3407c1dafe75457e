#pragma once

#include "warpfit/device/health.hpp"

namespace warpfit {

/// What one rule makes of one board.
struct Judgement {
    enum class Outcome : std::uint8_t { Well, Problem, Unsupported, Unread };

    Outcome outcome = Outcome::Well;
    std::string text; ///< A problem's evidence, a note on a board that is well, or why it could not be judged.
    std::string cost;
    std::string remedy;
};

/// A board among its host's.
struct JudgedBoard {
    const Host& host;
    const Board& board;
    std::vector<const Board*> siblings; ///< The others of its model that have not failed.
    bool isOnNvSwitch = false;
};

struct HealthRule {
    std::string_view code;
    std::string_view subject; ///< What it looks at, for the list of what was checked.
    std::string_view label;
    std::string_view command; ///< What prints its readings.
    Judgement (*judge)(const JudgedBoard&);
};

/// The gravest first. The first is the only one for a board that has failed.
std::span<const HealthRule> healthRules();

// In link_rules.cpp.
Judgement judgePcieLink(const JudgedBoard& judged);
Judgement judgeNvLinks(const JudgedBoard& judged);

/// For a rule whose evidence showed nothing: well if one of `facts` was read, else unsupported or unread.
Judgement wellIfRead(const Board& board, std::initializer_list<Fact> facts, std::string note = {});

bool isBusy(const Board& board);

/// "450 W"
std::string wattsText(std::int64_t milliwatts);

} // namespace warpfit

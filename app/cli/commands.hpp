#pragma once

#include "app/options/command_line.hpp"
#include "warpfit/report/report.hpp"

#include <span>
#include <string>
#include <vector>

namespace warpfit::app {

std::vector<Command> deviceCommands();
std::vector<Command> hostCommands();
std::vector<Command> occupancyCommands();
std::vector<Command> kernelCommands();
std::vector<Command> recordCommands();
std::vector<Command> replayCommands();
std::vector<Command> runsOnCommands();
std::vector<Command> linesCommands();
std::vector<Command> tuneCommands();
std::vector<Command> hardwareCommands();

// What the commands have in common.

Parameter formatParameter();
Format formatOf(const Arguments& arguments);

/// A number from 0 up, such as "2.5" or, with its `unit`, "2.5%". Absent for anything else.
std::optional<double> amountOf(std::string_view text, char unit);

/// A command's footer: its examples, and how to name a device.
std::string helpFooter(const std::vector<std::string>& examples);

/// The number of --top, which text and Markdown are cut to.
Parameter topParameter();
std::size_t topOf(const Arguments& arguments);

/// A failure counts first. Otherwise a gate passes only if nothing is `unchecked`, which this prints.
ExitStatus gateStatus(bool isPassed, std::span<const std::string> unchecked);

void printReport(const Report& report, Format format);
void printMessage(std::string_view message);
void printMessages(std::span<const std::string> messages);

} // namespace warpfit::app

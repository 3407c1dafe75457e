#include "app/cli/commands.hpp"
#include "warpfit/documents/replay_messages.hpp"
#include "warpfit/gpu/replay_worker.hpp"

#include <unistd.h>

int main(int argc, char** argv) {
    using namespace warpfit::app;
    if (argc == 2 && argv[1] == warpfit::replayWorkerArgument) {
        warpfit::serveReplay(STDIN_FILENO);
    }
    const Command program{
        .name = "warpfit-cli",
        .description = "Inspect NVIDIA GPUs and work out kernel occupancy, with or without a GPU.",
        .footer = "Each command has its own --help.\n"
                  "Exit status: 0 answered, 1 a check failed, 2 bad input, 3 a needed GPU or compiler is unavailable."};
    std::vector<Command> commands;
    for (const auto& group :
         {deviceCommands(), hostCommands(), occupancyCommands(), kernelCommands(), recordCommands(), replayCommands(),
          runsOnCommands(), linesCommands(), tuneCommands(), hardwareCommands()}) {
        commands.insert(commands.end(), group.begin(), group.end());
    }
    return runCommandLine(program, commands, argc, argv);
}

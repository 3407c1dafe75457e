#pragma once

#include "warpfit/read/devices/printed_gpus.hpp"
#include "warpfit/read/devices/smi_fields.hpp"

namespace warpfit::smi {

struct ListedHost {
    std::vector<ListedGpu> gpus;
    std::vector<Board> lostGpus;
    Wiring wiring;
    std::set<SmiOutput> outputs;
    std::int64_t announcedGpus = 0;
};

/// Makes hosts of the runs of nvidia-smi in one text. A run that agrees with the one before it adds to that host, so
/// a table and -L tell more together, and a repeated run counts once.
class Listings {
public:
    using Form = SmiOutput;

    /// Ends the current run, unless it is of this form and has no GPU yet.
    void start(Form form);
    /// The same GPU a second time starts another run. Throws InputError past the limit on devices.
    ListedGpu& add(Form form, ListedGpu gpu);
    /// One that nvidia-smi names in place of its row, or before its table.
    void addLost(Board board);
    /// The current run's last GPU, or the one with that index. Null if there is none, or the run is of another form.
    ListedGpu* find(Form form, std::optional<std::int64_t> index = std::nullopt);
    /// Adds a slice, or gives the one with that number.
    static Facts& sliceOf(ListedGpu& gpu, std::int64_t number);
    /// What holds for each GPU of the current run.
    Facts& driver() { return m_driver; }
    Wiring& wiring() { return m_run.wiring; }
    void announce(std::int64_t gpus) { m_run.announcedGpus = gpus; }
    void warn(std::string message);
    void addGap(std::string message);

    void finish(const InputFile& input, const std::optional<std::string>& hostName, PrintedGpus& printed, Sink& sink);

private:
    void endRun();

    Form m_form = Form::Table;
    ListedHost m_run;
    Facts m_driver;
    std::vector<Board> m_lostBeforeRun;
    std::vector<ListedHost> m_hosts;
    std::size_t m_deviceCount = 0; ///< In the hosts.
    std::set<std::string> m_warnings;
    std::set<std::string> m_gaps;
};

} // namespace warpfit::smi

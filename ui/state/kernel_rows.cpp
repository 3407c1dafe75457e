#include "ui/state/kernel_rows.hpp"

#include "warpfit/kernel/kernel_origin.hpp"
#include "warpfit/profile/kernel_names.hpp"
#include "warpfit/support/text.hpp"

#include <algorithm>

namespace warpfit::ui {

KernelRows::KernelRows(Inputs inputs)
    : m_inputs(std::move(inputs)),
      m_list(listKernels(joinFileSets(m_inputs.build, m_inputs.profile), m_inputs.device, m_inputs.choice)),
      m_variants(m_list->build->kernels) {
    const auto [kernels, fits] = m_list->view();
    m_rows.reserve(fits.size());
    for (std::size_t i = 0; i < fits.size(); ++i) {
        m_rows.push_back({&kernels[i], &fits[i]});
    }
    bool hasSeveralFiles = false;
    for (const KernelField& field : kernelFields()) {
        if (field.isShownFor(kernels, fits)) {
            m_shownFields.insert(&field);
            hasSeveralFiles |= field.shown == KernelField::Shown::IfSeveralFiles;
        }
    }
    if (m_inputs.earlier) {
        addChanges();
    }
    for (Row& row : m_rows) {
        const Kernel& kernel = *row.kernel;
        if (const std::optional<Occupancy>& occupancy = row.fit->occupancy) {
            m_hasJudged = true;
            row.limiters = occupancy->limiters();
        }
        row.searchText = lowerCase(kernel.name + ' ' + (kernel.target ? kernel.target->toString() : "") + ' ' +
                                   (hasSeveralFiles ? kernel.file : ""));
    }
    for (const VariantGroup& group : m_variants.groups()) {
        for (const std::size_t number : group.members) {
            m_rows[number].searchText += ' ' + m_variants.text(number);
        }
    }
    nameRows();
    rank([](const Row& row) -> std::string_view { return row.kernel->file; }, &Row::fileRank);
}

void KernelRows::nameRows() {
    // Telling more names than these apart would hold up the table.
    constexpr std::size_t mostShortenedNames = 20'000;
    m_rowNumbersByName = rank([](const Row& row) -> std::string_view { return row.kernel->name; }, &Row::nameRank);
    std::vector<std::string_view> names;
    for (const int number : m_rowNumbersByName) {
        Row& row = m_rows[number];
        row.shownName = row.kernel->name;
        if (names.empty() || names.back() != row.shownName) {
            names.push_back(row.shownName);
        }
    }
    if (names.size() > mostShortenedNames) {
        return;
    }
    m_shortNames = shortKernelNames(names);
    // Overloads come back numbered. Here their parameters say more.
    std::set<std::string> overloaded;
    for (const std::string& name : m_shortNames) {
        if (const auto mark = name.rfind(" #"); mark != std::string::npos) {
            overloaded.insert(name.substr(0, mark));
        }
    }
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (overloaded.contains(m_shortNames[i].substr(0, m_shortNames[i].rfind(" #")))) {
            m_shortNames[i] = names[i];
        }
    }
    for (Row& row : m_rows) {
        row.shownName = m_shortNames[std::ranges::lower_bound(names, row.shownName) - names.begin()];
        row.searchText += ' ' + lowerCase(row.shownName);
    }
    rank([](const Row& row) { return row.shownName; }, &Row::nameRank);
}

void KernelRows::addChanges() {
    // An earlier build without launches of its own is taken to be launched like this one.
    const bool borrowsLaunches = m_inputs.build && m_inputs.earlier->profile() == nullptr;
    const WorkloadPointer workload = joinFileSets(m_inputs.earlier, borrowsLaunches ? m_inputs.profile : nullptr);
    m_diff = compareKernels(listKernels(workload, m_inputs.device, m_inputs.choice), m_list);
    const BuildView earlier = m_diff->before->view();
    for (const KernelChange& change : m_diff->changes) {
        if (change.after) {
            m_rows[*change.after].change = &change;
        } else if (change.before) {
            m_rows.push_back({&earlier.kernels[*change.before], &earlier.fits[*change.before], &change});
        }
    }
}

std::vector<int> KernelRows::rank(std::string_view (*text)(const Row&), int Row::* position) {
    std::vector<std::pair<std::string_view, int>> order;
    order.reserve(m_rows.size());
    for (const Row& row : m_rows) {
        order.emplace_back(text(row), static_cast<int>(order.size()));
    }
    std::ranges::sort(order);
    std::vector<int> numbers(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        numbers[i] = order[i].second;
        m_rows[numbers[i]].*position = static_cast<int>(i);
    }
    return numbers;
}

std::vector<const Kernel*> KernelRows::namesakesOf(const Kernel& kernel) const {
    const auto nameOf = [this](int number) -> const std::string& { return m_rows[number].kernel->name; };
    const std::string stem(kernelStem(kernel.name));
    std::vector<const Kernel*> kernels;
    for (const std::string& start : {stem, "void " + stem}) {
        for (auto each = std::ranges::lower_bound(m_rowNumbersByName, start, {}, nameOf);
             each != m_rowNumbersByName.end() && nameOf(*each).starts_with(start); ++each) {
            if (const Row& row = m_rows[*each]; !row.isRemoved() && kernelStem(row.kernel->name) == stem) {
                kernels.push_back(row.kernel);
            }
        }
    }
    return kernels;
}

Successor KernelRows::successorOf(const Kernel& kernel, const KernelRows* before) const {
    const auto namesakes = namesakesOf(kernel);
    return warpfit::successorOf(kernel, before != nullptr ? before->namesakesOf(kernel) : namesakes, namesakes);
}

std::optional<int> KernelRows::rowNumberOf(const Kernel& kernel, const KernelRows* before) const {
    if (const Kernel* successor = successorOf(kernel, before).kernel) {
        return static_cast<int>(successor - m_list->build->kernels.data());
    }
    for (std::size_t number = m_list->fits.size(); number < m_rows.size(); ++number) {
        if (*m_rows[number].kernel == kernel) {
            return static_cast<int>(number);
        }
    }
    return std::nullopt;
}

KernelListPointer KernelRows::listOf(const std::vector<int>& rowNumbers) const {
    std::vector<std::size_t> listed;
    std::ranges::copy_if(rowNumbers, std::back_inserter(listed),
                         [this](int number) { return !m_rows.at(number).isRemoved(); });
    return m_list->only(listed);
}

} // namespace warpfit::ui

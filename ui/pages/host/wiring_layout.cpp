#include "ui/pages/host/wiring_layout.hpp"

#include "ui/support/qt_text.hpp"
#include "warpfit/device/catalog.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/support/text.hpp"

#include <QCoreApplication>

namespace warpfit::ui {
namespace {

// In lines of text.
constexpr double narrowestSlot = 3.7;
constexpr double widestSlot = 11;
constexpr double barHeight = 1.45;
constexpr double wiringMargin = 0.5;

QPainterPath straightPath(QPointF from, QPointF to) {
    QPainterPath path(from);
    path.lineTo(to);
    return path;
}

/// A node's loose network cards share one place.
WiringPlan withLooseNicsTogether(WiringPlan plan) {
    std::ranges::stable_partition(plan.nodes, &WiringPlan::Node::isKnown);
    for (WiringPlan::Node& node : plan.nodes) {
        WiringPlan::Branch loose;
        std::erase_if(node.branches, [&loose](const WiringPlan::Branch& branch) {
            if (branch.gpus.empty()) {
                loose.nics.insert(loose.nics.end(), branch.nics.begin(), branch.nics.end());
            }
            return branch.gpus.empty();
        });
        if (!loose.nics.empty()) {
            node.branches.push_back(loose);
        }
    }
    return plan;
}

double slotsOfBranch(const WiringPlan::Branch& branch) {
    return std::max<double>(1, static_cast<double>(branch.gpus.size()));
}

class WiringBuilder {
    Q_DECLARE_TR_FUNCTIONS(WiringBuilder)

public:
    WiringBuilder(const Health& health, double widthPixels, double linePixels)
        : m_health(health), m_plan(withLooseNicsTogether(planWiring(health.host))), m_line(linePixels) {
        double slotCount = 0;
        double narrowest = narrowestSlot;
        bool hasMiddleRow = false;
        for (const WiringPlan::Node& node : m_plan.nodes) {
            for (const WiringPlan::Branch& branch : node.branches) {
                slotCount += slotsOfBranch(branch);
                hasMiddleRow = hasMiddleRow || branch.isSwitch || !branch.nics.empty();
                if (branch.isSwitch && !branch.nics.empty()) {
                    narrowest = std::max(narrowest, 2 * narrowestSlot / slotsOfBranch(branch));
                }
            }
        }
        const double gaps = m_line * (static_cast<double>(m_plan.nodes.size()) - 1 + (2 * wiringMargin));
        const double widest = slotCount <= 2 ? 2 * widestSlot : widestSlot;
        m_slot = std::clamp((widthPixels - gaps) / std::max(slotCount, 1.0), narrowest * m_line, widest * m_line);
        const double ownWidth = gaps + (slotCount * m_slot);
        m_layout.size.setWidth(std::max(widthPixels, ownWidth));
        m_left = ((m_layout.size.width() - ownWidth) / 2) + (wiringMargin * m_line);
        m_middleTop = (wiringMargin + barHeight + 0.7) * m_line;
        m_gpuTop = m_middleTop + (((hasMiddleRow ? barHeight + 0.7 : 0) + 0.8) * m_line);
        const bool hasSlices =
            std::ranges::any_of(health.host.boards, [](const Board& each) { return !each.slices.empty(); });
        m_gpuBottom = m_gpuTop + ((hasSlices ? 4.1 : 2.7) * m_line);
    }

    WiringLayout build() && {
        std::optional<QRectF> earlier;
        for (const WiringPlan::Node& node : m_plan.nodes) {
            const QRectF box = addNode(node);
            if (earlier && node.isKnown) {
                m_layout.lines.push_back(
                    {WiringLine::Kind::BetweenNodes,
                     straightPath({earlier->right(), box.center().y()}, {box.left(), box.center().y()})});
            }
            earlier = box;
            m_left += m_line;
        }
        const double depth = m_plan.hasNvSwitch ? addNvSwitch() : addDirectNvLinks();
        m_layout.size.setHeight(m_gpuBottom + ((depth + wiringMargin) * m_line));
        return std::move(m_layout);
    }

private:
    [[nodiscard]] bool has(int gpu, std::string_view code) const {
        return std::ranges::count(m_health.problemsOf(gpu), code, &HostProblem::code) > 0;
    }

    [[nodiscard]] QRectF within(double left, double top, double width, double height) const {
        return QRectF(left, top, width, height).adjusted(0.15 * m_line, 0, -0.15 * m_line, 0);
    }

    QRectF addNode(const WiringPlan::Node& node) {
        const double left = m_left;
        for (const WiringPlan::Branch& branch : node.branches) {
            addBranch(branch);
        }
        const QRectF box = within(left, wiringMargin * m_line, m_left - left, barHeight * m_line);
        const QString text = qs(node.title());
        m_layout.boxes.push_back({node.isKnown ? WiringBox::Kind::Node : WiringBox::Kind::Unknown, box, text, text});
        return box;
    }

    void addBranch(const WiringPlan::Branch& branch) {
        const double width = slotsOfBranch(branch) * m_slot;
        const double nodeBottom = (wiringMargin + barHeight) * m_line;
        const double nicWidth = branch.nics.empty() ? 0 : std::min(branch.isSwitch ? width / 2 : width, 5.5 * m_line);
        const QRectF hub = within(m_left, m_middleTop, branch.isSwitch ? width - nicWidth : 0, barHeight * m_line);
        if (branch.isSwitch) {
            m_layout.boxes.push_back({WiringBox::Kind::Switch, hub,
                                      hub.width() > 5.5 * m_line ? tr("PCIe switch") : tr("switch"),
                                      tr("PCIe switch")});
            m_layout.lines.push_back({WiringLine::Kind::Pcie,
                                      straightPath({hub.center().x(), nodeBottom}, {hub.center().x(), hub.top()}),
                                      branch.gpus});
        }
        if (!branch.nics.empty()) {
            const double left = branch.isSwitch ? m_left + width - nicWidth : m_left + ((width - nicWidth) / 2);
            const QRectF box = within(left, m_middleTop, nicWidth, barHeight * m_line);
            m_layout.boxes.push_back(
                {WiringBox::Kind::Nic, box,
                 branch.nics.size() == 1 ? qs(branch.nics.front()) : tr("%1 NICs").arg(branch.nics.size()),
                 tr("Network: %1").arg(qs(listInWords(branch.nics)))});
            m_layout.lines.push_back(
                {WiringLine::Kind::Pcie,
                 branch.isSwitch ? straightPath({hub.right(), box.center().y()}, {box.left(), box.center().y()})
                                 : straightPath({box.center().x(), nodeBottom}, {box.center().x(), box.top()})});
        }
        double left = m_left;
        for (const int gpu : branch.gpus) {
            const QRectF box = within(std::exchange(left, left + m_slot), m_gpuTop, m_slot, m_gpuBottom - m_gpuTop);
            // Its link stays clear of a network card above it.
            const double x =
                branch.isSwitch ? std::min(box.center().x(), hub.right() - (0.8 * m_line)) : box.center().x();
            addGpu(gpu, box, {x, branch.isSwitch ? hub.bottom() : nodeBottom});
        }
        m_left += width;
    }

    void addGpu(int gpu, const QRectF& box, QPointF uplink) {
        const Board& board = *m_health.host.board(gpu);
        WiringBox part{.kind = WiringBox::Kind::Gpu,
                       .box = box,
                       .text = tr("GPU %1").arg(gpu),
                       .gpu = gpu,
                       .detail = qs(shortName(board.text(Fact::Name).value_or(""))),
                       .slices = qs(board.slices)};
        QStringList tip{(part.text + u' ' + part.detail).trimmed()};
        const std::vector<HostProblem> problems = m_health.problemsOf(gpu);
        for (const HostProblem& problem : problems) {
            tip << qs(problem.evidence);
        }
        if (!problems.empty()) {
            part.hasProblem = true;
            part.detail = qs(problemLabel(problems.front().code)) +
                          (problems.size() > 1 ? tr(" +%1").arg(problems.size() - 1) : QString());
        }
        part.toolTip = (tip + part.slices).join(u'\n');
        m_layout.boxes.push_back(part);
        m_gpuBoxes[gpu] = box;
        const QPointF end(std::clamp(uplink.x(), box.left() + (0.5 * m_line), box.right()), box.top());
        const auto width = board.number(Fact::PcieWidth);
        m_layout.lines.push_back({WiringLine::Kind::Pcie,
                                  straightPath(uplink, end),
                                  {gpu},
                                  width ? tr("×%1").arg(*width) : QString(),
                                  end - QPointF(0, 0.6 * m_line),
                                  has(gpu, "pcie_width")});
    }

    /// "18", or "17/18".
    [[nodiscard]] QString nvLinkCount(const Board& board) const {
        const std::int64_t active =
            board.number(Fact::ActiveNvLinks).value_or(mostNvLinksToPeer(m_health.host, board.ordinal));
        const std::int64_t all = board.number(Fact::NvLinks).value_or(active);
        return all > active ? tr("%1/%2").arg(active).arg(all) : QString::number(active);
    }

    /// Returns the lines of text that it takes.
    double addNvSwitch() {
        constexpr double legLines = 1.5;
        QRectF bar;
        for (const auto& [gpu, box] : m_gpuBoxes) {
            const Board& board = *m_health.host.board(gpu);
            const bool isDown = has(gpu, "nvlink_down");
            const QPointF start(box.center().x(), box.bottom());
            bar |= QRectF(box.left(), box.bottom() + (legLines * m_line), box.width(), barHeight * m_line);
            if (isDown || board.shows(Fact::ActiveNvLinks) || mostNvLinksToPeer(m_health.host, gpu) > 0) {
                m_layout.lines.push_back({WiringLine::Kind::ToNvSwitch,
                                          straightPath(start, start + QPointF(0, legLines * m_line)),
                                          {gpu},
                                          nvLinkCount(board),
                                          start + QPointF(0, legLines * m_line / 2),
                                          isDown});
            }
        }
        m_layout.boxes.push_back(
            {WiringBox::Kind::NvSwitch, bar, tr("NVSwitch"), tr("Each figure counts a GPU's NVLinks")});
        return legLines + barHeight;
    }

    double addDirectNvLinks() {
        const auto& links = m_health.host.wiring.links;
        const auto count = std::ranges::count_if(links, [](const auto& entry) { return entry.second.nvLinks > 0; });
        double deepest = 0;
        for (const auto& [pair, link] : links) {
            if (link.nvLinks == 0 || !m_gpuBoxes.contains(pair.first) || !m_gpuBoxes.contains(pair.second)) {
                continue;
            }
            const auto [left, right] =
                std::minmax({m_gpuBoxes[pair.first].center().x(), m_gpuBoxes[pair.second].center().x()});
            const double depth = std::min(0.5 + (0.75 * (right - left) / m_slot), 4.5);
            const double control = m_gpuBottom + (depth * m_line * 4 / 3);
            QPainterPath path({left, m_gpuBottom});
            path.cubicTo({left, control}, {right, control}, {right, m_gpuBottom});
            // In a mesh the labels would cover each other, and the widths tell.
            constexpr int mostLabelled = 8;
            m_layout.lines.push_back({WiringLine::Kind::NvLink,
                                      path,
                                      {pair.first, pair.second},
                                      count <= mostLabelled ? qs(link.kind()) : QString(),
                                      path.pointAtPercent(0.5),
                                      has(pair.first, "nvlink_down") && has(pair.second, "nvlink_down"),
                                      link.nvLinks});
            deepest = std::max(deepest, depth + 0.5);
        }
        return count > 0 ? deepest : addLooseNvLinks();
    }

    /// Where it is not known what they lead to.
    double addLooseNvLinks() {
        constexpr double stubLines = 1.5;
        double depth = 0;
        for (const auto& [gpu, box] : m_gpuBoxes) {
            const Board& board = *m_health.host.board(gpu);
            const bool isDown = has(gpu, "nvlink_down");
            if (board.shows(Fact::ActiveNvLinks) || (isDown && board.has(Fact::ActiveNvLinks))) {
                const QPointF start(box.center().x(), box.bottom());
                const QPointF end = start + QPointF(0, (stubLines - 0.5) * m_line);
                m_layout.lines.push_back({WiringLine::Kind::ToNvSwitch,
                                          straightPath(start, end),
                                          {gpu},
                                          tr("NV%1").arg(nvLinkCount(board)),
                                          end,
                                          isDown});
                depth = stubLines;
            }
        }
        return depth;
    }

    const Health& m_health;
    WiringPlan m_plan;
    double m_line;
    double m_slot = 0;
    double m_left = 0; ///< Of the next branch.
    double m_middleTop = 0;
    double m_gpuTop = 0;
    double m_gpuBottom = 0;
    std::map<int, QRectF> m_gpuBoxes;
    WiringLayout m_layout;
};

} // namespace

bool WiringLine::isOnPath(int first, int second, const GpuLink& link) const {
    const auto ends = std::ranges::count(gpus, first) + std::ranges::count(gpus, second);
    switch (kind) {
    case Kind::Pcie: return link.nvLinks == 0 && ends == 1;
    case Kind::BetweenNodes: return link.nvLinks == 0 && link.route == PcieRoute::System;
    case Kind::ToNvSwitch: return link.nvLinks > 0 && ends == 1;
    case Kind::NvLink: break;
    }
    return ends == 2;
}

WiringLayout layOutWiring(const Health& health, double widthPixels, double linePixels) {
    return WiringBuilder(health, widthPixels, linePixels).build();
}

} // namespace warpfit::ui

#include "ui/pages/properties/gpu_diagram.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "warpfit/device/key_figure.hpp"
#include "warpfit/device/wiring_plan.hpp"
#include "warpfit/support/numbers.hpp"

#include <QCoreApplication>

namespace warpfit::ui {
namespace {

using Look = DiagramPart::Look;

constexpr QRgb memoryRgb = 0x7C8798;

class DiagramBuilder {
    Q_DECLARE_TR_FUNCTIONS(DiagramBuilder)

public:
    DiagramBuilder(const Device& device, const LinkState& links, double linePixels)
        : m_device(device), m_links(links), m_line(linePixels) {}

    /// Links on top, then the SMs, the cache and the memory.
    void addGpu(QRectF area) {
        addHeading(area, tr("The GPU"));
        addLinks(area);
        if (const auto memory = memoryFigure(m_device)) {
            add(Look::Box, takeBottom(area, 2.1), tr("Memory: %1").arg(qs(memory->text)), memory->key, memoryRgb);
        }
        if (const auto bandwidth = keyFigure(m_device, "peak_bandwidth_bytes_per_second")) {
            add(Look::Bus, takeBottom(area, 1.3), noted(*bandwidth), bandwidth->key, memoryRgb);
        }
        if (const auto cache = keyFigure(m_device, "l2_cache_bytes"); cache && cache->amount > 0) {
            add(Look::Box, takeBottom(area, 1.6), tr("L2 cache: %1").arg(noted(*cache)), cache->key, memoryRgb);
        }
        if (const auto count = m_device.number("multiprocessors")) {
            const auto clock = keyFigure(m_device, "clock_khz");
            const QString sms = qs(formatCount(*count, "SM"));
            add(Look::Cells, area, clock ? tr("%1 at %2").arg(sms, noted(*clock)) : sms, "multiprocessors",
                seriesColor(0), *count);
        } else {
            add(Look::Remark, area, tr("The number of SMs is not known.\nA GPU of the catalog has one."));
        }
    }

    void addSm(QRectF area) {
        addHeading(area, tr("One SM"));
        const std::int64_t partitions = m_device.number("warp_allocation_granularity").value_or(1);
        if (const auto columns = m_device.number("tensor_columns_per_sm"); columns > 0) {
            add(Look::Box, takeBottom(area, 1.6), tr("Tensor memory: %1 columns").arg(columns.value_or(0)),
                "tensor_columns_per_sm", limiterColor(Limiter::TensorMemory));
        }
        addBand(area, 2.6, "shared_per_sm_bytes", tr("Shared memory: %1"), limiterColor(Limiter::SharedMemory), 1);
        addBand(area, 2.1, "fp32_lanes_per_sm", tr("%1 CUDA cores"), memoryRgb, partitions);
        addBand(area, 3.2, "registers_per_sm", tr("%1 registers"), limiterColor(Limiter::Registers), partitions);
        if (const auto warps = m_device.number("max_warps_per_sm")) {
            add(Look::Cells, area, tr("%1 warp slots").arg(*warps), "max_warps_per_sm", limiterColor(Limiter::Warps),
                *warps);
        }
    }

    void addRatesAndFeatures(QRectF area) {
        const QRectF footnote = takeBottom(area, 0.9);
        addFeatures(area);
        addHeading(area, tr("Peak rates"));
        std::vector<std::pair<QString, KeyFigure>> rates;
        double most = 0;
        for (const RateKind& kind : rateKinds()) {
            if (const auto rate = keyFigure(m_device, kind.key); rate && rate->amount > 0) {
                most = std::max(most, rate->amount);
                rates.emplace_back(qs(kind.label), *rate);
            }
        }
        if (rates.empty()) {
            add(Look::Remark, area, tr("No rate is known."));
        }
        const double rowHeight =
            std::min(2.6 * m_line, area.height() / static_cast<double>(std::max<std::size_t>(rates.size(), 1)));
        for (const auto& [label, rate] : rates) {
            m_parts.push_back({.look = Look::Rate,
                               .box = QRectF(area.topLeft(), QSizeF(area.width(), rowHeight)),
                               .text = label,
                               .key = rate.key,
                               .color = seriesColor(0),
                               .share = rate.amount / most,
                               .figure = noted(rate)});
            area.setTop(area.top() + rowHeight);
        }
        if (m_citesDataSheet) {
            add(Look::Remark, footnote, tr("† From a data sheet, not measured"), "rates_source");
        }
    }

    std::vector<DiagramPart> takeParts() { return std::move(m_parts); }

private:
    void add(Look look, const QRectF& box, const QString& text, std::string_view key = {}, const QColor& color = {},
             std::int64_t count = 1) {
        constexpr std::int64_t mostDrawn = 1024;
        m_parts.push_back({look, box, text, key, color, count > mostDrawn || count < 0 ? 0 : static_cast<int>(count)});
    }

    QString noted(const KeyFigure& figure) {
        m_citesDataSheet |= figure.isFromDataSheet;
        return qs(figure.text);
    }

    QRectF takeTop(QRectF& area, double lines) const {
        const QRectF taken(area.topLeft(), QSizeF(area.width(), lines * m_line));
        area.setTop(taken.bottom() + (0.25 * m_line));
        return taken;
    }

    QRectF takeBottom(QRectF& area, double lines) const {
        const QRectF taken(area.left(), area.bottom() - (lines * m_line), area.width(), lines * m_line);
        area.setBottom(taken.top() - (0.25 * m_line));
        return taken;
    }

    void addHeading(QRectF& area, const QString& text) { add(Look::Heading, takeTop(area, 1.3), text); }

    void addBand(QRectF& area, double lines, std::string_view key, const QString& form, const QColor& color,
                 std::int64_t segments) {
        if (const auto figure = keyFigure(m_device, key)) {
            add(Look::Box, takeBottom(area, lines), form.arg(noted(*figure)), key, color, segments);
        }
    }

    void addLinks(QRectF& area) {
        const auto addLink = [&](const QString& text, std::string_view key, std::string_view problemCode) {
            const bool isBad = std::ranges::count(m_links.problems, problemCode, &HostProblem::code) > 0;
            add(Look::Box, takeTop(area, 1.4), isBad ? QStringLiteral("▲ ") + text : text, key,
                isBad ? errorColor(QPalette()) : memoryRgb);
        };
        if (const std::string link = pcieText(m_links.board); !link.empty()) {
            addLink(tr("PCIe %1").arg(qs(link)),
                    m_links.board.has(Fact::PcieWidth) ? "pcie_width" : "pcie_max_generation", "pcie_width");
        }
        // What was read comes before what the model is sold with.
        if (const std::string links = nvLinkText(m_links.board); !links.empty()) {
            addLink(tr("NVLink: %1").arg(qs(links)), "nvlinks_active", "nvlink_down");
        } else if (const auto rate = keyFigure(m_device, "nvlink_bytes_per_second"); rate && rate->amount > 0) {
            addLink(tr("NVLink: up to %1").arg(noted(*rate)), rate->key, "nvlink_down");
        }
    }

    void addFeatures(QRectF& area) {
        constexpr int featuresInRow = 3;
        std::vector<std::pair<QString, const char*>> features{{tr("BF16, TF32"), "has_bf16"},
                                                              {tr("FP8"), "has_fp8"},
                                                              {tr("FP4"), "has_fp4"},
                                                              {tr("Async copy"), "has_async_copy"},
                                                              {tr("TMA"), "tensor_map_access"},
                                                              {tr("Clusters"), "cluster_launch"},
                                                              {tr("Tensor memory"), "tensor_columns_per_sm"},
                                                              {tr("MIG"), "max_mig_instances"}};
        std::erase_if(features, [this](const auto& feature) { return !m_device.number(feature.second); });
        const int rows = divideRoundingUp(static_cast<int>(features.size()), featuresInRow);
        if (rows == 0) {
            return;
        }
        QRectF room = takeBottom(area, 1.55 + (1.5 * rows));
        addHeading(room, tr("Features"));
        const QSizeF pitch((room.width() + 4) / featuresInRow, 1.5 * m_line);
        int position = 0;
        for (const auto& [text, key] : features) {
            const auto [row, column] = std::div(position++, featuresInRow);
            add(m_device.number(key) > 0 ? Look::Has : Look::Lacks,
                QRectF(room.topLeft() + QPointF(column * pitch.width(), row * pitch.height()), pitch - QSizeF(4, 4)),
                text, key, limiterColor(Limiter::SharedMemory));
        }
    }

    const Device& m_device;
    const LinkState& m_links;
    double m_line;
    bool m_citesDataSheet = false;
    std::vector<DiagramPart> m_parts;
};

} // namespace

std::vector<DiagramPart> diagramOf(const Device& device, const LinkState& links, const QRectF& area,
                                   double linePixels) {
    const auto column = [&area](double from, double to) {
        return QRectF(area.left() + (from * area.width()), area.top(), (to - from) * area.width(), area.height());
    };
    const auto row = [&area](double from, double to) {
        return QRectF(area.left(), area.top() + (from * area.height()), area.width(), (to - from) * area.height());
    };
    const bool isHigh = area.height() > area.width();
    DiagramBuilder builder(device, links, linePixels);
    builder.addGpu(isHigh ? row(0, 0.32) : column(0, 0.33));
    builder.addSm(isHigh ? row(0.335, 0.655) : column(0.365, 0.6));
    builder.addRatesAndFeatures(isHigh ? row(0.67, 1) : column(0.625, 1));
    return builder.takeParts();
}

} // namespace warpfit::ui

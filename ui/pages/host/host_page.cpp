#include "ui/pages/host/host_page.hpp"

#include "ui/export/exporter.hpp"
#include "ui/pages/host/host_findings.hpp"
#include "ui/pages/host/host_view.hpp"
#include "ui/state/shown_host.hpp"
#include "ui/support/qt_text.hpp"
#include "ui/support/theme.hpp"
#include "ui/widgets/banner.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/host_report.hpp"
#include "warpfit/support/text.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLabel>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTableView>
#include <QToolButton>

namespace warpfit::ui {
namespace {

enum HostStack : std::uint8_t { NoHost, OneHost, ManyHosts };

} // namespace

HostPage::HostPage(const PageContext& context)
    : Page(context), m_exporter(context.exporter), m_openActions(context.openActions),
      m_send(new QAction(tr("&Host Report for Support…"), this)), m_allNodes(new QAction(tr("‹ All Nodes"), this)),
      m_dismissErrors(new QAction(tr("Dismiss"), this)), m_nodeModel(new TableModel(this)) {
    createContents();
    ShownHost& shown = workbench().shownHost();
    m_send->setObjectName("exportHost");
    m_send->setIconText(tr("Save Report…"));
    m_send->setToolTip(tr("One page to send to support, as PDF or Markdown"));
    m_send->setEnabled(false);
    connect(m_send, &QAction::triggered, this, &HostPage::saveForSupport);
    connect(m_allNodes, &QAction::triggered, this, [&shown] { shown.showFleet(shown.fleet()); });
    connect(m_dismissErrors, &QAction::triggered, this, [&shown] { shown.setErrors({}); });
    connect(&shown, &ShownHost::changed, this, [this, &shown] {
        m_send->setEnabled(shown.health() || shown.fleet());
        refreshIfVisible();
        emit sourcesChanged();
    });
}

QList<QAction*> HostPage::menuActions(Menu menu) const {
    return menu == Menu::Export ? QList{m_send} : QList<QAction*>();
}

QString HostPage::ownHeader() const {
    const ShownHost& shown = workbench().shownHost();
    // An error is checked against the selected GPU, so that stays named.
    if (!shown.errors().empty()) {
        return {};
    }
    if (shown.health()) {
        return qs(singleLine(shown.health()->host.label()));
    }
    return shown.fleet() ? sourcesName(shown.fleet()->sources) : QString();
}

void HostPage::createContents() {
    m_verdict = plainLabel();
    m_verdict->setObjectName("hostVerdict");
    m_verdict->setFont(scaledFont(font(), 1.5, true));
    m_about = muted(paragraphLabel());
    m_about->setObjectName("hostAbout");
    m_backButton = raisedButton(m_allNodes);
    m_header = widgetOf(inRow({m_backButton, m_verdict, {m_about, 1}, m_send}, {}, inLines(this, 0.8)));
    m_errors = scrolling(new QWidget);
    m_unread = new Banner;
    m_unread->setObjectName("hostBanner");
    m_view = new HostView;
    m_nodes = gridView(QStringLiteral("nodeTable"), tr("Nodes"));
    m_nodes->setModel(m_nodeModel);
    m_nodes->setSelectionBehavior(QAbstractItemView::SelectRows);
    m_nodes->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    m_nodes->horizontalHeader()->setStretchLastSection(true);
    m_stack = new QStackedWidget;
    m_stack->addWidget(
        emptyPage(tr("Is a machine well?"),
                  tr("Paste what nvidia-smi -q, nvlink -s or topo -m prints there, or an error of CUDA. Or "
                     "open the file of warpfit-cli snapshot, or a folder of them."),
                  m_openActions));
    m_stack->addWidget(m_view);
    m_stack->addWidget(m_nodes);
    setLayout(inColumn({m_header, {m_errors, 1}, m_unread, {m_stack, 1}}, {2, 8, 0, 0}, 6));
    connect(m_view, &HostView::gpuActivated, this, &HostPage::selectGpu);
    const auto openNode = [this](const QModelIndex& index) {
        workbench().shownHost().show({m_listedFleet, &m_listedFleet->list.hosts.at(index.row())}, m_listedFleet);
    };
    connect(m_nodes, &QTableView::clicked, this, openNode);
    connect(m_nodes, &QTableView::activated, this, openNode);
}

std::vector<ErrorExplanation> HostPage::explanations() const {
    const ShownHost& shown = workbench().shownHost();
    const Device& device = workbench().device();
    const Health* health = shown.health().get();
    const bool isItsGpu =
        health != nullptr && (health->host.devices.empty() || std::ranges::count(health->host.devices, device) > 0);
    std::vector<ErrorExplanation> all;
    for (const CudaError& error : shown.errors()) {
        all.push_back(explainError(error, {device, workbench().launch(), isItsGpu ? health : nullptr}));
    }
    return all;
}

QString HostPage::verdict() const {
    const ShownHost& shown = workbench().shownHost();
    if (shown.health()) {
        return qs(shown.health()->verdict());
    }
    return shown.fleet() ? qs(fleetVerdict(shown.fleet()->list.hosts)) : QString();
}

QString HostPage::about() const {
    const HealthPointer& health = workbench().shownHost().health();
    if (!health) {
        return {};
    }
    const Host& host = health->host;
    const QString when = host.takenAt ? tr("read at %1").arg(qs(singleLine(*host.takenAt))) : tr("from a file");
    return tr("%1 · %2").arg(qs(singleLine(health->inventory())), when);
}

void HostPage::showErrors() {
    const std::vector<ErrorExplanation> all = explanations();
    m_errors->setHidden(all.empty());
    QBoxLayout* cards = inColumn({}, {}, 4);
    for (const ErrorExplanation& each : all) {
        cards->addWidget(errorCardOf(each));
    }
    QLabel* hint = muted(paragraphLabel(tr("Select another GPU in the tree to check it against that one.")));
    cards->addLayout(inRow({{hint, 1}, m_dismissErrors}));
    cards->addStretch(1);
    auto* area = qobject_cast<QScrollArea*>(m_errors);
    // Its own button may be what asked for this.
    area->takeWidget()->deleteLater();
    area->setWidget(widgetOf(cards));
    area->widget()->setAutoFillBackground(false);
}

void HostPage::refresh() {
    const ShownHost& shown = workbench().shownHost();
    const HealthPointer& health = shown.health();
    const FleetPointer& fleet = shown.fleet();
    m_header->setVisible(health || fleet);
    m_backButton->setVisible(health && fleet);
    m_verdict->setText(verdict());
    const Health* worst = health || !fleet ? health.get() : &fleet->list.hosts.front();
    QPalette colors;
    colors.setColor(QPalette::WindowText, worst != nullptr && !worst->problems.empty()
                                              ? errorColor(palette())
                                              : palette().color(QPalette::WindowText));
    m_verdict->setPalette(colors);
    m_about->setText(health || !fleet ? about() : tr("Click a node to see it."));
    m_unread->showMessages({}, !health && fleet ? qs(fleet->list.unread) : QStringList());
    if (std::exchange(m_listedFleet, fleet) != fleet) {
        m_nodeModel->setTable(fleet ? nodeTable(fleet->list.hosts) : Table());
        fitColumns(m_nodes);
    }
    if (health) {
        m_view->setHealth(health);
        m_stack->setCurrentIndex(OneHost);
    } else {
        m_stack->setCurrentIndex(fleet ? ManyHosts : NoHost);
    }
    // The two do not fit one screen, and an error's checks already cite the host's problems.
    m_stack->setVisible(shown.errors().empty());
    m_dismissErrors->setText(health || fleet ? tr("Show the Host") : tr("Dismiss"));
    showErrors();
}

void HostPage::selectGpu(int gpu) {
    const HealthPointer health = workbench().shownHost().health();
    for (const Device& device : health->host.devices) {
        if (const Board* board = health->host.boardHolding(device); board != nullptr && board->ordinal == gpu) {
            workbench().selectDevice(device);
            emit workbench().pageRequested(QStringLiteral("properties"));
            return;
        }
    }
}

std::vector<Subject> HostPage::subjects() {
    std::vector<Subject> all = Page::subjects();
    all.push_back(subjectOf(QStringLiteral("wiring"), tr("The wiring"), [this](Figure& figure) {
        m_view->composeWiring(figure);
        for (const std::string& remark : workbench().shownHost().health()->host.remarks) {
            figure.addWarning(qs(remark));
        }
    }));
    const HealthPointer& health = workbench().shownHost().health();
    all.back().isOffered = health && !health->host.boards.empty();
    return all;
}

void HostPage::head(Figure& figure) {
    refresh();
    const ShownHost& shown = workbench().shownHost();
    if (shown.health()) {
        figure.setHeading(tr("%1: %2").arg(qs(singleLine(shown.health()->host.label())), verdict()), about());
    } else if (shown.fleet()) {
        figure.hideFoldersOf(shown.fleet()->sources);
        figure.setHeading(verdict());
    } else {
        figure.setHeading(shown.errors().empty() ? tr("No host is open") : tr("An error of CUDA"));
    }
}

void HostPage::compose(Figure& figure) {
    for (const ErrorExplanation& each : explanations()) {
        figure.add(errorCardOf(each));
    }
    if (workbench().shownHost().health()) {
        m_view->compose(figure, /*hasSerialNumbers=*/false);
    } else if (m_listedFleet) {
        figure.addTable(*m_nodes, {.keepsAllColumns = true, .mostRows = 50});
    }
}

void HostPage::saveForSupport() {
    const auto asPdf = [this](bool hasSerialNumbers) {
        return [this, hasSerialNumbers] {
            // A4, at 96 pixels an inch.
            const FigureStyle style{.size = FigureStyle::Size::Own, .ownPixels = {794, 1123}, .textPoints = 8};
            const auto figure =
                Figure::of(subjectOf({}, {},
                                     [this, hasSerialNumbers](Figure& page) {
                                         page.layout()->setContentsMargins(QMargins() + inLines(this, 4));
                                         if (workbench().shownHost().health()) {
                                             m_view->compose(page, hasSerialNumbers);
                                         } else {
                                             compose(page);
                                         }
                                     }),
                           style);
            return renderPicture(*figure, PictureFormat::Pdf, figure->paper());
        };
    };
    const auto asMarkdown = [health = workbench().shownHost().health(),
                             fleet = workbench().shownHost().fleet()](bool hasSerialNumbers) {
        return [=] {
            return reportText(hostReport(health ? HostList{{*health}} : fleet->list, {hasSerialNumbers}),
                              Format::Markdown);
        };
    };
    const QString pdf = QStringLiteral("pdf");
    const QString markdown = QStringLiteral("md");
    m_exporter.save(tr("Save a Report for Support"), QStringLiteral("host-report"),
                    {{tr("PDF"), pdf, asPdf(false)},
                     {tr("Markdown"), markdown, asMarkdown(false), true},
                     {tr("PDF with serial numbers"), pdf, asPdf(true)},
                     {tr("Markdown with serial numbers"), markdown, asMarkdown(true), true}});
}

} // namespace warpfit::ui

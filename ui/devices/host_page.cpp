#include "ui/devices/host_page.hpp"

#include "ui/support/qt_text.hpp"
#include "ui/widgets/layouts.hpp"
#include "ui/widgets/table_model.hpp"
#include "ui/widgets/widgets.hpp"
#include "warpfit/report/comparison_report.hpp"
#include "warpfit/support/text.hpp"

#include <QHeaderView>
#include <QLabel>
#include <QTableView>

namespace warpfit::ui {

HostPage::HostPage(QWidget* parent)
    : QWidget(parent), m_title(plainLabel()), m_explanation(muted(paragraphLabel())), m_model(new TableModel(this)),
      m_table(gridView(QStringLiteral("hostTable"), tr("The host's GPUs"))) {
    m_title->setFont(scaledFont(font(), 1.4, true));
    m_title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_table->setModel(m_model);
    m_table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    setLayout(inColumn({m_title, m_explanation, {m_table, 1}}, {2, 4, 0, 0}));
    connect(m_table, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit deviceActivated(m_host.devices.at(index.row())); });
}

void HostPage::setHost(const Host& host) {
    m_host = host;
    m_title->setText(qs(singleLine(host.label())));
    QStringList sentences;
    if (!host.file.empty()) {
        sentences << (host.takenAt ? tr("Recorded at %1, not live.").arg(qs(singleLine(*host.takenAt)))
                                   : tr("From a file, not live."));
    }
    if (!host.peers.empty()) {
        sentences << tr(
            "The last columns show peer access: whether kernels on the row's GPU can use that GPU's memory.");
    } else if (host.devices.size() > 1) {
        sentences << tr("Peer access is not known.");
    }
    sentences << tr("Double-click a GPU to select it.");
    m_explanation->setText(sentences.join(u' '));
    m_model->setTable(hostTable(host));
    fitColumns(m_table);
}

} // namespace warpfit::ui

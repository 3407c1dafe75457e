#pragma once

#include "warpfit/device/device.hpp"
#include "warpfit/device/plausibility.hpp"

#include <QAbstractItemModel>

#include <vector>

namespace warpfit::ui {

/// The property table in its groups, with one device's values.
class PropertyModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { LabelColumn, ValueColumn, OriginColumn, MeaningColumn, ColumnCount };
    static constexpr int KeyRole = Qt::UserRole + 1;
    /// The value as programs see it.
    static constexpr int RawRole = Qt::UserRole + 2;

    explicit PropertyModel(QObject* parent = nullptr);

    void setDevice(const Device& device);
    [[nodiscard]] const ImplausibleValues& doubts() const { return m_doubts; }
    /// The property's meaning, after the reason to doubt its value if there is one.
    [[nodiscard]] QString explanation(const Property& property) const;

    /// Null for a group, and for a value that the table lacks. It also takes the indexes of a proxy.
    static const Property* propertyAt(const QModelIndex& index);
    /// The attribute id, API names and key, on one line.
    static QString namesText(const Property& property);

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void regroup();
    [[nodiscard]] QString cellText(const PropertyEntry& row, int column) const;
    [[nodiscard]] QVariant propertyData(const PropertyEntry& row, int column, int role) const;

    Device m_device;
    ImplausibleValues m_doubts;
    std::vector<std::vector<PropertyEntry>> m_groups; ///< Into m_device.
};

} // namespace warpfit::ui

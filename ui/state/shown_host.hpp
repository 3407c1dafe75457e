#pragma once

#include "ui/state/fleet.hpp"

#include <QObject>

namespace warpfit::ui {

/// What the Host page is about: one host, the nodes of a folder or one of those, and pasted errors of CUDA.
class ShownHost : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// Null while there is none, or the nodes are listed.
    [[nodiscard]] const HealthPointer& health() const { return m_health; }
    [[nodiscard]] const FleetPointer& fleet() const { return m_fleet; }
    [[nodiscard]] const std::vector<CudaError>& errors() const { return m_errors; }

    /// `fleet` is the one that it is a node of.
    void show(HealthPointer health, FleetPointer fleet = nullptr);
    void showFleet(FleetPointer fleet) { show(nullptr, std::move(fleet)); }
    void setErrors(std::vector<CudaError> errors);

signals:
    void changed();

private:
    HealthPointer m_health;
    FleetPointer m_fleet;
    std::vector<CudaError> m_errors;
};

} // namespace warpfit::ui

#include "ui/state/shown_host.hpp"

namespace warpfit::ui {

void ShownHost::show(HealthPointer health, FleetPointer fleet) {
    if (health != m_health || fleet != m_fleet) {
        m_health = std::move(health);
        m_fleet = std::move(fleet);
        emit changed();
    }
}

void ShownHost::setErrors(std::vector<CudaError> errors) {
    m_errors = std::move(errors);
    emit changed();
}

} // namespace warpfit::ui

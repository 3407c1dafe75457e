#pragma once

// Released under this name.
#include "warpfit/report/measurement_report.hpp"

#pragma once

// Released under this name.
#include "warpfit/report/occupancy_report.hpp"

#pragma once

// Released under this name.
#include "warpfit/report/tuning_report.hpp"

#pragma once

// Released under this name.
#include "warpfit/report/results_report.hpp"

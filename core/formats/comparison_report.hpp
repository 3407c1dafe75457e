#pragma once

// Released under this name.
#include "warpfit/report/comparison_report.hpp"

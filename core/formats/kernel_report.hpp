#pragma once

// Released under this name.
#include "warpfit/report/kernel_report.hpp"

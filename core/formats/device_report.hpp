#pragma once

// Released under this name.
#include "warpfit/report/device_report.hpp"

#pragma once

// Released under this name.
#include "warpfit/documents/verification_file.hpp"
#include "warpfit/report/verification_report.hpp"

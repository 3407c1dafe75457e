#pragma once

// Released under this name.
#include "warpfit/documents/snapshot.hpp"

#pragma once

#include "models/base/Time.h"

namespace pipewright {

/// The zone in which people read and type times. It is Local unless the window says otherwise.
enum class DisplayZone { Local, Utc };

// All of these are safe on any thread.

DisplayZone displayZone();
void setDisplayZone(DisplayZone zone);

/// The instant as a clock in that zone shows it.
QDateTime wallClock(Instant instant);
Instant startOfDay(QDate day);

/// `UTC`, or `local time (UTC+01:00)` with the offset that holds at `now`.
QString displayZoneName(Instant now);

} // namespace pipewright

#include "models/base/DisplayZone.h"

#include <QTimeZone>

#include <atomic>

namespace pipewright {
namespace {

std::atomic<DisplayZone> chosenZone = DisplayZone::Local;

} // namespace

DisplayZone displayZone()
{
    return chosenZone;
}

void setDisplayZone(DisplayZone zone)
{
    chosenZone = zone;
}

QDateTime wallClock(Instant instant)
{
    return displayZone() == DisplayZone::Utc ? toUtc(instant) : toUtc(instant).toLocalTime();
}

Instant startOfDay(QDate day)
{
    return toInstant(displayZone() == DisplayZone::Utc ? day.startOfDay(QTimeZone::utc())
                                                       : day.startOfDay());
}

QString displayZoneName(Instant now)
{
    if (displayZone() == DisplayZone::Utc)
        return "UTC";
    const int offset = wallClock(now).offsetFromUtc();
    return QString("local time (UTC%1%2)")
        .arg(offset < 0 ? "-" : "+", QTime(0, 0).addSecs(std::abs(offset)).toString("HH:mm"));
}

} // namespace pipewright

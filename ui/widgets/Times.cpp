#include "ui/widgets/Times.h"

#include "ui/widgets/Layouts.h"

#include <QApplication>
#include <QDateTimeEdit>
#include <QLabel>
#include <QTimeZone>

namespace pipewright {

ZoneSwitch &ZoneSwitch::instance()
{
    static ZoneSwitch only;
    return only;
}

void ZoneSwitch::choose(DisplayZone zone)
{
    if (zone == displayZone())
        return;
    setDisplayZone(zone);
    emit changed();
    for (QWidget *window : QApplication::topLevelWidgets())
        window->update();
}

void onZoneChange(QObject *receiver, const std::function<void()> &showAgain)
{
    QObject::connect(&ZoneSwitch::instance(), &ZoneSwitch::changed, receiver, showAgain);
}

void setTimedText(QLabel *label, const std::function<QString()> &text)
{
    const QString linkName = "timedText";
    delete label->findChild<QObject *>(linkName);
    label->setText(text());
    onZoneChange(named(linkName, new QObject(label)),
                 [label, text, shown = label->text()]() mutable {
                     if (label->text() != shown)
                         return;
                     shown = text();
                     label->setText(shown);
                 });
}

QDateTimeEdit *timeEdit()
{
    auto *edit = new QDateTimeEdit;
    edit->setAccessibleName(QObject::tr("Date and time"));
    edit->setCalendarPopup(true);
    const auto followZone = [edit] {
        const QSignalBlocker sameInstant(edit);
        const Instant instant = toInstant(edit->dateTime());
        const bool isUtc = displayZone() == DisplayZone::Utc;
#if QT_VERSION >= QT_VERSION_CHECK(6, 7, 0)
        edit->setTimeZone(isUtc ? QTimeZone::UTC : QTimeZone::LocalTime);
#else
        edit->setTimeSpec(isUtc ? Qt::UTC : Qt::LocalTime);
#endif
        edit->setDisplayFormat(isUtc ? "yyyy-MM-dd HH:mm 'UTC'" : "yyyy-MM-dd HH:mm 'local'");
        edit->setDateTime(wallClock(instant));
    };
    followZone();
    onZoneChange(edit, followZone);
    return edit;
}

} // namespace pipewright

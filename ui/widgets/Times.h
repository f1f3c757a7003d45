#pragma once

#include "models/base/DisplayZone.h"

#include <QObject>

#include <functional>

class QDateTimeEdit;
class QLabel;

namespace pipewright {

/// Tells whatever shows a time that the user has chosen another zone.
class ZoneSwitch : public QObject
{
    Q_OBJECT

public:
    static ZoneSwitch &instance();

    void choose(DisplayZone zone);

signals:
    void changed();
};

/// For text that was put together earlier. Table cells need only the repaint, which they get.
void onZoneChange(QObject *receiver, const std::function<void()> &showAgain);

/// Sets the label's text, and words it again for each zone until it is given other text.
void setTimedText(QLabel *label, const std::function<QString()> &text);

/// Names its zone, and keeps its instant when that changes.
QDateTimeEdit *timeEdit();

} // namespace pipewright

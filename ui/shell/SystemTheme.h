#pragma once

#include "ui/widgets/Theme.h"

#include <QObject>

#ifdef QT_DBUS_LIB
#include <QDBusMessage>
#endif

namespace pipewright {

/// Asks the desktop whether it is light or dark, without blocking, and hears when that changes.
class SystemTheme : public QObject
{
    Q_OBJECT

public:
    explicit SystemTheme(QObject *parent);

signals:
    /// System if the desktop does not say, which leaves it to the palette.
    void reported(pipewright::ThemeChoice theme);

private slots:
    void reportNoPreference() { emit reported(ThemeChoice::System); }
#ifdef QT_DBUS_LIB
    void takePortalMessage(const QDBusMessage &message);
#endif

private:
    void start();
};

} // namespace pipewright

#include "tests/support/Suite.h"
#include "ui/widgets/Theme.h"

#include <QApplication>

int main(int argc, char **argv)
{
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("PRIVATE_KEY_PASSPHRASE");
    qunsetenv("DBUS_SESSION_BUS_ADDRESS"); // or the desktop would choose the theme
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    pipewright::applyTheme(pipewright::ThemeChoice::Light);
    return pipewright::test::runSuite(QCoreApplication::arguments());
}

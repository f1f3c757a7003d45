#include "tests/bench/window/Bench.h"

#include "models/profiles/SnowflakeConfig.h"
#include "ui/shell/ThemeMenu.h"

#include <QCoreApplication>
#include <QDir>

namespace pipewright::bench {

OpenWindow::OpenWindow(const Services &services)
    : settings(QDir::home().filePath("window.ini"), QSettings::IniFormat)
{
    const Result<Profile> profile =
        readSnowflakeConfig(qEnvironmentVariable("SNOWFLAKE_HOME"), {}).find("sandbox");
    applySavedTheme(settings);
    window = std::make_unique<MainWindow>(
        services, SandboxOffer{[profile] { return ready(profile); }}, settings);
    window->resize(1440, 860);
    window->show();
    QObject::connect(&window->connections(), &Connections::changed,
                     [this](const std::shared_ptr<Workspace> &opened) {
                         workspace = opened;
                         sinceOpened.start();
                     });
    window->connections().openSandbox();
    runUntil([this] { return workspace != nullptr; });
}

void runUntil(const std::function<bool()> &holds)
{
    while (!holds()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

double secondsOf(const QElapsedTimer &timer)
{
    return double(timer.nsecsElapsed()) / 1e9;
}

qint64 memoryBytes(const QByteArray &name)
{
    QFile status("/proc/self/status");
    if (status.open(QIODevice::ReadOnly)) {
        for (const QByteArray &line : status.readAll().split('\n')) {
            if (line.startsWith(name + ':'))
                return line.simplified().split(' ').at(1).toLongLong() * 1024;
        }
    }
    qFatal("This system does not report %s.", name.constData());
}

} // namespace pipewright::bench

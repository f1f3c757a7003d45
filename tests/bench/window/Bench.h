#pragma once

#include "ui/shell/MainWindow.h"

#include <QElapsedTimer>
#include <QJsonObject>
#include <QSettings>

namespace pipewright::bench {

/// The real window, open on the account in SNOWFLAKE_HOME.
struct OpenWindow {
    explicit OpenWindow(const Services &services = Services::standard());

    QSettings settings;
    std::unique_ptr<MainWindow> window;
    std::shared_ptr<Workspace> workspace;
    QElapsedTimer sinceOpened;
};

void runUntil(const std::function<bool()> &holds);
double secondsOf(const QElapsedTimer &timer);

/// A figure of /proc/self/status, such as VmRSS.
qint64 memoryBytes(const QByteArray &name);

// Each gives times in seconds and memory in bytes.
QJsonObject measureBoard(int idleSeconds);
QJsonObject measureHistory(int rows);
QJsonObject measurePolling(int polls);

} // namespace pipewright::bench

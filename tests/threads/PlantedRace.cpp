// Counts on a worker, while the caller or another worker counts too, or with no race at all.

#include "models/base/Async.h"

#include <QCoreApplication>

#include <atomic>

int main(int argc, char **argv)
{
    using namespace pipewright;
    const QCoreApplication application(argc, argv);
    const QString rival = QCoreApplication::arguments().value(1);
    QThreadPool pool;
    pool.setMaxThreadCount(2);

    int count = 0;
    std::atomic<int> arrived = 0;
    const auto add = [&, together = rival == "none" ? 1 : 2] {
        // Relaxed, so that both are under way and yet nothing orders them.
        const int turn = arrived.fetch_add(1, std::memory_order_relaxed);
        while (arrived.load(std::memory_order_relaxed) < together)
            QThread::yieldCurrentThread();
        QThread::msleep(turn * 20UL);
        return ++count;
    };
    Task<int> first = onWorker(add, &pool);
    if (rival == "caller")
        add();
    if (rival == "workers")
        QCoro::waitFor(onWorker(add, &pool));
    QCoro::waitFor(first);
    if (rival == "none")
        QCoro::waitFor(onWorker(add, &pool));
    return count == 2 ? 0 : 1;
}

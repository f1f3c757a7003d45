// Preloaded into an unchanged Qt program, this prints the monotonic clock once the main window has
// been painted and put on screen, and ends the program.

#include <QCoreApplication>
#include <QEvent>

#include <chrono>
#include <cstdlib>
#include <iostream>

namespace {

class PaintWatch : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject *object, QEvent *event) override
    {
        // Queued, so that it follows the children's painting and the flush.
        if (event->type() == QEvent::Paint && object->inherits("QMainWindow"))
            QCoreApplication::postEvent(this, new QEvent(QEvent::User));
        return false;
    }

private:
    void customEvent(QEvent * /*event*/) override
    {
        const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
        std::cout << now.count() << '\n' << std::flush;
        std::_Exit(0);
    }
};

void watchForPaint()
{
    qApp->installEventFilter(new PaintWatch(qApp));
}

} // namespace

Q_COREAPP_STARTUP_FUNCTION(watchForPaint)

#include "ui/pipes/LoadChecking.h"

#include "models/base/Format.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QActionGroup>
#include <QMenu>
#include <QSettings>
#include <QUrl>

namespace pipewright {
namespace {

struct Schedule {
    QString word; ///< As the settings keep it.
    QString title;
    std::optional<Duration> interval;
};

/// All but the first check at start.
QList<Schedule> schedules()
{
    return {{"asked", LoadChecking::tr("When asked")},
            {"start", LoadChecking::tr("At start")},
            {"hourly", LoadChecking::tr("At start and hourly"), 1h},
            {"15min", LoadChecking::tr("At start and every 15 min"), 15min}};
}

QString scheduleKey(const Profile &profile)
{
    return "checkLoads/" + QUrl::toPercentEncoding(profile.name + u'@' + profile.account);
}

} // namespace

LoadChecking::LoadChecking(PaneContext context)
    : m_context(std::move(context)), m_health(m_context.workspace->health()),
      m_check(makeAction(this, "pipe.checkLoads", tr("Chec&k loads"), "stethoscope",
                         [this] { m_health.checkLoads(); })),
      m_schedule(new QMenu(tr("&When to check loads"), this)),
      m_text(named("board.notice", paragraph({}, TextStyle::Muted))),
      m_cancel(named("board.cancelCheck", button(tr("Cancel"), "x", ButtonStyle::Quiet))),
      m_when(named("board.schedule", button(tr("Check"), "chevron-down", ButtonStyle::Quiet))),
      m_error(named("board.error", new Banner))
{
    m_check->setShortcut(tr("Ctrl+L"));
    m_when->setMenu(m_schedule);
    m_when->setToolTip(
        tr("When to check loads on this connection. Each check wakes the warehouse."));
    setLayout(column({row({{m_text, 1}, m_cancel, m_when}), m_error}));
    connect(m_cancel, &QPushButton::clicked, &m_health, &HealthMonitor::cancelCheck);
    connect(&m_health, &HealthMonitor::checkChanged, this, &LoadChecking::present);
    connect(&m_health, &HealthMonitor::boardChanged, this, &LoadChecking::present);
    addSchedules();
    present();
}

void LoadChecking::addSchedules()
{
    const QString key = scheduleKey(m_context.workspace->profile());
    const QString saved = m_context.settings.value(key).toString();
    auto *group = new QActionGroup(this);
    for (const Schedule &schedule : schedules()) {
        const auto use = [this, schedule] {
            m_health.repeatChecks(schedule.interval);
            m_when->setText(tr("Check %1").arg(schedule.title.toLower()));
        };
        QAction *action = makeAction(this, "checkLoads." + schedule.word, schedule.title, {},
                                     [this, key, schedule, use] {
                                         m_context.settings.setValue(key, schedule.word);
                                         use();
                                     });
        const bool isFirst = m_schedule->isEmpty();
        action->setCheckable(true);
        m_schedule->addAction(group->addAction(action));
        if (!isFirst && schedule.word != saved)
            continue;
        action->setChecked(true);
        use();
        if (!isFirst)
            m_health.checkLoads();
    }
}

QString LoadChecking::loadsText() const
{
    const HealthMonitor::CheckState &check = m_health.check();

    if (check.isRunning)
        return tr("Checking loads with %1: %2 of %3…")
            .arg(m_context.warehouseText(), formatCount(check.tablesDone),
                 countOf(check.tables, "table"));
    if (!check.doneAt)
        return tr("Failed files would not show yet: Check loads reads them, with %1.")
            .arg(m_context.warehouseText());
    return tr("Loads were checked %1; later failures may not show yet.")
        .arg(formatAge(*check.doneAt, m_context.workspace->now()));
}

void LoadChecking::present()
{
    const HealthMonitor::CheckState &check = m_health.check();
    const std::optional<Board> &board = m_health.board();
    m_check->setEnabled(!check.isRunning && board && !board->pipes.isEmpty());
    m_check->setToolTip(
        tr("Read each pipe's load history, with %1").arg(m_context.warehouseText()));
    m_cancel->setVisible(check.isRunning);
    m_when->setVisible(!check.isRunning && m_check->isEnabled());
    m_text->setVisible(board && !board->pipes.isEmpty());
    if (board)
        m_text->setText((m_context.workspace->snapshot().pipesAreCut
                             ? tr("This role sees at least %1. %2")
                             : tr("This role sees %1. %2"))
                            .arg(countOf(board->pipes.size(), "pipe"), loadsText()));
    if (check.error)
        m_error->showError(tr("Loads could not be checked"), *check.error);
    else if (m_health.journalError())
        m_error->showMessage(Tone::Warning,
                             tr("Dismissals and what the board has seen will not be kept"),
                             m_health.journalError()->fullText());
    else
        m_error->hide();
}

} // namespace pipewright

#include "tests/models/repair/World.h"
#include "tests/support/Results.h"
#include "tests/support/Suite.h"

#include <QRandomGenerator>

namespace pipewright::test {

namespace {

/// Makes up one history, a turn at a time.
class Playwright
{
public:
    Playwright(World &world, QRandomGenerator &dice, bool isNaive)
        : m_world(world), m_dice(dice), m_isNaive(isNaive)
    {}

    void takeTurn()
    {
        const int roll = m_world.paths().size() < 2 ? 0 : m_dice.bounded(100);
        if (roll < 28)
            arrive();
        else if (roll < 46)
            passTime();
        else if (roll < 74)
            mishap();
        else
            repair();
    }

private:
    bool oneIn(int chances) { return m_dice.bounded(chances) == 0; }
    QString anyFile() { return m_world.paths().at(m_dice.bounded(m_world.paths().size())); }
    World::Event anyEvent()
    {
        return m_dice.bounded(5) < 2 ? World::Event::Lost : World::Event::Sent;
    }

    void arrive()
    {
        const World::Event event = anyEvent();
        m_world.arrive(event, !oneIn(5));
    }

    void passTime()
    {
        constexpr std::array<Duration, 8> spans{1min,    15min,   3h,       3 * 24h,
                                                7 * 24h, 7 * 24h, 14 * 24h, 64 * 24h};
        const Duration span = spans.at(size_t(m_dice.bounded(m_hasPassedMonths ? 7 : 8)));
        m_hasPassedMonths = m_hasPassedMonths || span == spans.back();
        // Just short of an edge, or just past it.
        m_world.pass(span < 7 * 24h ? span : span + m_dice.bounded(-90, 90) * 1min);
    }

    void mishap()
    {
        const QString file = anyFile();
        const World::Event event = anyEvent();
        const std::array<std::function<void()>, 14> mishaps{
            [&] { m_world.stageAgain(file, event); },
            [&] { m_world.stageAgain(file, event); },
            [&] { m_world.deliverEvent(file); },
            [&] { m_world.deliverEvent(file); },
            [&] { m_world.copyByHand(file); },
            [&] { m_world.copyByHand(file); },
            [&] { m_world.tryAsOwner("ALTER PIPE {}.P SET PIPE_EXECUTION_PAUSED = TRUE"); },
            [&] { m_world.tryAsOwner("ALTER PIPE {}.P SET PIPE_EXECUTION_PAUSED = FALSE"); },
            [&] { m_world.replaceStage(); },
            [&] { m_world.replaceStage(); },
            [&] { m_world.replacePipe(); },
            [&] { m_world.truncate(); },
            [&] { m_world.setChannelBroken(true); },
            [&] { m_world.setChannelBroken(false); }};
        mishaps.at(size_t(m_dice.bounded(int(mishaps.size()))))();
    }

    Result<Plan> anyPlan()
    {
        const QList<RepairTarget> pipe{{m_world.pipe()}};
        const int roll = m_dice.bounded(10);
        if (roll < 5)
            return m_world.planBackfill();
        if (m_isNaive) {
            m_world.replacePipe();
            m_world.tryAsOwner("ALTER PIPE {}.P REFRESH");
            return invalid("It has been replaced and refreshed.");
        }
        if (roll < 9)
            return m_world.planRecreate();
        m_world.run(QCoro::waitFor(m_world.planner().prepareDeploy(pipe, {})));
        arrive();
        m_world.replacePipe();
        arrive();
        return QCoro::waitFor(m_world.planner().finishDeploy(pipe, {}));
    }

    /// A new plan, one that was made a while ago, or the rest of one that crashed.
    Result<Plan> nextPlan()
    {
        if (!m_crashed.isEmpty() && !oneIn(4))
            return m_world.planResume(m_crashed.takeFirst());
        return !m_approved.isEmpty() && !oneIn(4) ? m_approved.takeFirst() : anyPlan();
    }

    void repair()
    {
        const Result<Plan> plan = nextPlan();
        if (!plan || plan->steps.isEmpty())
            return;
        const int roll = m_dice.bounded(10);
        if (roll < 2 && !plan->startedAt) {
            m_approved << *plan;
        } else if (roll < 5) {
            const qsizetype step = m_dice.bounded(qsizetype(1), plan->steps.size());
            m_world.crash(*plan, step, World::Crash(m_dice.bounded(3)));
            m_crashed << plan->id;
        } else if (roll < 6) {
            runTwo(*plan);
        } else {
            runInBadWeather(*plan);
        }
    }

    void runTwo(const Plan &plan)
    {
        const Result<Plan> other = oneIn(2) ? m_world.planBackfill() : m_world.planRecreate();
        auto running = m_world.start(plan);
        if (!m_isNaive)
            m_world.run(other);
        QCoro::waitFor(running);
    }

    void runInBadWeather(const Plan &plan)
    {
        sandbox::Sandbox &server = m_world.account.server();
        for (const char *write : {"LOAD_UNCERTAIN_FILES", " REFRESH", "insertFiles", "OR REPLACE",
                                  "PIPE_EXECUTION_PAUSED"}) {
            if (oneIn(3))
                server.inject({.kind = oneIn(2) ? sandbox::Fault::Kind::LoseReply
                                                : sandbox::Fault::Kind::Reset,
                               .matching = write});
        }
        m_world.run(plan, [this](const Plan &, qsizetype) {
            if (oneIn(8))
                arrive();
        });
        server.clearFaults();
    }

    World &m_world;
    QRandomGenerator &m_dice;
    bool m_isNaive;
    bool m_hasPassedMonths = false;
    QList<Plan> m_approved;
    QStringList m_crashed;
};

} // namespace

class RandomHistoriesTest : public QObject
{
    Q_OBJECT

    static constexpr int seedsInBlock = 10;

    World::Outcome m_total;
    int m_seeds = 0;

    static World::Outcome play(TestAccount &account, int seed, bool isNaive)
    {
        QRandomGenerator dice(seed);
        const World::Setting setting{dice.bounded(3) > 0, dice.bounded(3) > 0};
        World world(account, QString("W%1").arg(seed), setting);
        world.note(QString("seed %1: admin %2, key %3")
                       .arg(seed)
                       .arg(setting.isAdmin)
                       .arg(setting.hasKey));
        Playwright playwright(world, dice, isNaive);
        for (int turn = 0; turn < 18; ++turn)
            playwright.takeTurn();
        return world.finish();
    }

private slots:
    /// PIPEWRIGHT_SEEDS=FIRST+COUNT plays others.
    void noPlanDoublesOrHidesARow_data()
    {
        QTest::addColumn<int>("first");
        const QStringList range =
            qEnvironmentVariable("PIPEWRIGHT_SEEDS", isSanitized ? "0+10" : "0+100").split(u'+');
        for (int seed = 0; seed < range.value(1).toInt(); seed += seedsInBlock)
            QTest::addRow("from %d", range[0].toInt() + seed) << range[0].toInt() + seed;
    }

    void noPlanDoublesOrHidesARow()
    {
        QFETCH(const int, first);
        const std::unique_ptr<TestAccount> account = World::newAccount();
        for (int seed = first; seed < first + seedsInBlock; ++seed) {
            const World::Outcome outcome = play(*account, seed, false);
            for (const QString &line : outcome.story.split(u'\n', Qt::SkipEmptyParts))
                qInfo().noquote() << line;
            QVERIFY2(outcome.faults.isEmpty(), qPrintable(outcome.faults.join(u'\n')));
            ++m_seeds;
            m_total.goodFiles += outcome.goodFiles;
            m_total.unresolved += outcome.unresolved;
            m_total.redelivered += outcome.redelivered;
            m_total.passedForNew += outcome.passedForNew;
        }
    }

    void theNaiveProcedureFails()
    {
        const std::unique_ptr<TestAccount> account = World::newAccount();
        QStringList doubles;
        for (int seed = 0; seed < 50 && doubles.isEmpty(); ++seed)
            doubles = play(*account, seed, true).faults.filter("was doubled;");
        QVERIFY(!doubles.isEmpty());
    }

    void cleanupTestCase() const
    {
        qInfo("%d seeds: %d of %d good files left unresolved; %d doubled by a redelivered event, "
              "and %d by being staged again after a load that no history showed",
              m_seeds, m_total.unresolved, m_total.goodFiles, m_total.redelivered,
              m_total.passedForNew);
    }
};

PIPEWRIGHT_TEST(RandomHistoriesTest)

} // namespace pipewright::test

#include "RandomHistoriesTest.moc"

#include "tests/fuzz/targets/Targets.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

namespace pipewright::test {

class SeedsTest : public QObject
{
    Q_OBJECT

    const QMap<QString, void (*)(const QByteArray &)> m_targets{{"definitions", fuzz::definitions},
                                                                {"names", fuzz::names},
                                                                {"replies", fuzz::replies},
                                                                {"samples", fuzz::samples},
                                                                {"statements", fuzz::statements}};

private slots:
    void everyPropertyHolds_data()
    {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QByteArray>("input");
        for (const QString &target : m_targets.keys()) {
            const QString seeds = '\n' + contentOf(SEEDS_FOLDER "/" + target + ".txt");
            QVERIFY(seeds.startsWith("\n%% "));
            for (const QString &seed : seeds.chopped(1).split("\n%% ", Qt::SkipEmptyParts))
                QTest::newRow(qUtf8Printable(target + ": " + seed.section(u'\n', 0, 0)))
                    << target << seed.section(u'\n', 1).toUtf8();
        }
    }

    void everyPropertyHolds()
    {
        QFETCH(QString, target);
        QFETCH(QByteArray, input);
        QVERIFY_THROWS_NO_EXCEPTION(m_targets[target](input));
    }
};

PIPEWRIGHT_TEST(SeedsTest)

} // namespace pipewright::test

#include "SeedsTest.moc"

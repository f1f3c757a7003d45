#include "tests/cli/CliFixture.h"
#include "tests/models/rest/CannedServer.h"
#include "tests/support/Suite.h"

#include <sys/stat.h>

namespace pipewright::test {

/// Each input is far larger than the memory that the program is given.
class CliLimitsTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 huge = 200'000'000'000;

    struct Capped : CliFixture {
        CliRun within(int megabytes, const QStringList &arguments)
        {
            // ASan reserves terabytes of addresses, so it has to watch its own use.
            environment.insert(
                "ASAN_OPTIONS",
                QString("quarantine_size_mb=16:hard_rss_limit_mb=%1").arg(2 * megabytes + 200));
            const QString cap =
                isSanitized ? "unlimited" : QString::number(qint64(megabytes) << 20);
            const auto process =
                start(QStringList{"--data=" + cap, "--core=0", CLI_PROGRAM, "--yes"} + arguments,
                      "prlimit");
            // Unlike finish(), this lets a server in this thread answer.
            std::ignore =
                QTest::qWaitFor([&] { return process->state() == QProcess::NotRunning; }, 300'000);
            return finish(*process);
        }

        /// What it says, if it exits with 1 and has asked for no change.
        QString refusal(const QStringList &arguments, int megabytes = 200)
        {
            const CliRun run = within(megabytes, arguments);
            if (run.exit != 1 || writes() != 0)
                throw std::runtime_error(QString("Exit %1 after %2 writes: %3")
                                             .arg(run.exit)
                                             .arg(writes())
                                             .arg(run.err.left(1000))
                                             .toStdString());
            return run.err;
        }
    };

    static QString sparse(const QString &path, const QByteArray &start = {})
    {
        if (!QFile::resize(writeFile(path, start), huge))
            throw std::runtime_error("This disk has no sparse files.");
        return path;
    }

private slots:
    void settingsAreLeftAsTheyAre()
    {
        Capped cli;
        const QString file = sparse(cli.scratchPath("home/.config/pipewright/connections.json"));
        VERIFY_CONTAINS(cli.refusal({"connection", "set", "sandbox", "--safety", "free"}),
                        "connections.json is over the limit of 1.0 MB");
        QCOMPARE(QFileInfo(file).size(), huge);
        writeFile(file, QByteArray(900'000, '['));
        VERIFY_CONTAINS(cli.refusal({"connection", "list"}), "connections.json is damaged");
    }

    void connectionsToml()
    {
        Capped cli;
        const QString file = sparse(cli.snowflakeHome() + "/connections.toml");
        VERIFY_CONTAINS(cli.refusal({"pipe", "list"}),
                        "connections.toml is over the limit of 1.0 MB");
        QCOMPARE(QFileInfo(file).size(), huge);
        writeFile(file, "\n" + QByteArray("a.").repeated(400'000) + "a = 1");
        VERIFY_CONTAINS(cli.refusal({"pipe", "list"}),
                        "line 2: it is over the limit of 100 dotted");
        QByteArray many;
        for (int entry = 0; entry <= 10'000; ++entry)
            many += "[c" + QByteArray::number(entry) + "]\n";
        writeFile(file, many);
        VERIFY_CONTAINS(cli.refusal({"pipe", "list"}), "limit of 10,000 connections");
        QVERIFY(cli.server().arrivals().isEmpty());
    }

    void keyAndTokenFiles()
    {
        Capped cli;
        for (const QString &file : {sparse(cli.scratchPath("key.p8")), QString("/dev/zero")})
            VERIFY_CONTAINS(cli.refusal({"key", "inspect", file}), "over the limit of 64.0 kB");
        cli.addEntry("token", QString("authenticator = 'oauth'\ntoken_file_path = '/dev/zero'"));
        VERIFY_CONTAINS(cli.refusal({"pipe", "list", "--connection", "token"}),
                        "token file /dev/zero is over the limit of 64.0 kB");
        QVERIFY(cli.server().arrivals().isEmpty());
    }

    void aStatement()
    {
        Capped cli;
        // No argument can be this long, but a definition can.
        cli.server().execute(
            QString("CREATE PIPE %1 AS COPY INTO %2 /*%3*/ FROM @%4")
                .arg(ordersPipe, ordersTable, QString(1'000'000, u'x'), inboxStage));
        VERIFY_CONTAINS(cli.refusal({"pipe", "recreate", ordersPipe}), "limit of 1.0 MB");
    }

    void aStatementThatGrowsPastTheLimitStopsItsPlanFromStarting()
    {
        Capped cli;
        cli.addPipe();
        cli.server().execute(
            QString("ALTER PIPE %1 SET COMMENT = $$%2$$").arg(ordersPipe, QString(500'000, u'\\')));
        VERIFY_CONTAINS(cli.refusal({"pipe", "recreate", ordersPipe}), "limit of 1.0 MB");
    }

    void aSmallReplyThatInflates()
    {
        Capped cli;
        CannedServer server;
        const QByteArray member = runProgram("gzip", {}, QByteArray(4'000'000, ' '));
        server.reply(200, member.repeated(500), "Content-Encoding: gzip\r\n");
        cli.environment.insert("SNOWFLAKE_CONNECTIONS_SANDBOX_HOST", server.url());
        VERIFY_CONTAINS(cli.refusal({"stage", "list"}, 700), "over the limit of 256.0 MB");
        QCOMPARE(server.requests.size(), 1);
    }

    void aResultOfTooManyRows()
    {
        Capped cli;
        CannedServer server;
        server.reply(200, R"({"code":"090001","statementHandle":"h","data":[["a"]],
            "resultSetMetaData":{"numRows":5000001,"rowType":[{"name":"name","type":"text"}],
                                 "partitionInfo":[{"rowCount":1},{"rowCount":5000000}]}})");
        cli.environment.insert("SNOWFLAKE_CONNECTIONS_SANDBOX_HOST", server.url());
        VERIFY_CONTAINS(cli.refusal({"stage", "list"}), "over the limit of 5,000,000");
        QCOMPARE(server.requests.size(), 1);
    }

    void aListOfPaths()
    {
        Capped cli;
        cli.addPipe();
        const QStringList ingest{"ingest", ordersPipe, "--staged-from"};
        VERIFY_CONTAINS(cli.refusal(ingest + QStringList{sparse(cli.scratchPath("list"))}),
                        "over the limit of 256.0 MB");
        VERIFY_CONTAINS(cli.refusal(ingest + QStringList{"/dev/zero"}, 700),
                        "over the limit of 256.0 MB");
    }

    void filesInOneIngest()
    {
        Capped cli;
        cli.addPipe();
        const QString list = cli.local("list", QByteArray("a\n").repeated(10'000'000));
        VERIFY_CONTAINS(cli.refusal({"ingest", ordersPipe, "--staged-from", list}, 300),
                        "over the limit of 1,000,000");
    }

    void anUpload()
    {
        Capped cli;
        const QStringList put{"stage", "put", "@inbox", cli.local("small.csv")};
        VERIFY_CONTAINS(cli.refusal(put + QStringList{sparse(cli.scratchPath("big.csv"))}),
                        "big.csv is over the limit of 100.0 GB");
        const QString fifo = cli.scratchPath("fifo");
        QCOMPARE(mkfifo(qPrintable(fifo), S_IRWXU), 0);
        VERIFY_CONTAINS(cli.refusal(put + QStringList{fifo}), "not an ordinary file");
        VERIFY_CONTAINS(cli.refusal({"feed", "infer", fifo}), "not a file");
        QCOMPARE(cli.stagedPaths(), "");
    }

    void aSample()
    {
        Capped cli;
        const QByteArray start = "{\"a\":1}\n" + QByteArray(4'000'000, ' ');
        const QString packed = cli.local("a.json.gz", runProgram("gzip", {}, start).repeated(500));
        for (const QString &file : {sparse(cli.scratchPath("a.json"), start), packed}) {
            const CliRun run = cli.within(200, {"feed", "infer", file});
            QCOMPARE(run.exit, 0);
            VERIFY_CONTAINS(run.err, "Only the first 4.0 MB were read");
        }
        const QString wide = cli.local("wide.csv", QByteArray("a,").repeated(30'000));
        VERIFY_CONTAINS(cli.refusal({"feed", "create", ordersPipe, "--sample", wide}),
                        "limit of 2,000 columns");
        const QString deep = cli.local("deep.json", QByteArray(R"({"a":)").repeated(100'000));
        VERIFY_CONTAINS(cli.refusal({"feed", "create", ordersPipe, "--sample", deep}),
                        "deeper than the limit of 100");
    }
};

PIPEWRIGHT_TEST(CliLimitsTest)

} // namespace pipewright::test

#include "CliLimitsTest.moc"

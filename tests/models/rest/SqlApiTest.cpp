#include "tests/models/rest/CannedServer.h"
#include "tests/support/Results.h"
#include "tests/support/Suite.h"

#include <QJsonDocument>

namespace pipewright::test {

class SqlApiTest : public QObject
{
    Q_OBJECT

    static Async<Rows> run(const Workspace &workspace, const Sql &statement)
    {
        return SqlApi(workspace.account().transport(), restProtocol({}, {}))
            .read(statement, Effort::Quick, {});
    }

    static constexpr auto stillRunning =
        R"({"code":"333334","message":"Asynchronous execution in progress.","statementHandle":"h1","statementStatusUrl":"/api/v2/statements/h1"})";

    static QByteArray finished(int announcedRows)
    {
        return R"({"resultSetMetaData":{"numRows":)" + QByteArray::number(announcedRows)
               + R"(,"format":"jsonv2",)"
                 R"("partitionInfo":[{"rowCount":1,"uncompressedSize":11}],)"
                 R"("rowType":[{"name":"value","database":"","nullable":true,"scale":null,"type":"text"},)"
                 R"({"length":null,"type":"FIXED","name":"N"},{"name":"Z","type":"text"}]},)"
                 R"("data":[["false","42",null]],"code":"090001","sqlState":"00000","statementHandle":"h1",)"
                 R"("message":"Statement executed successfully.","createdOn":1741000000123})";
    }

private slots:
    void pollsThroughPublishedShapes()
    {
        const TestAccount account;
        CannedServer server;
        server.reply(202, stillRunning);
        server.reply(202, stillRunning);
        for (int i = 0; i < 5; ++i)
            server.reply(429, R"({"code":"390505","message":"Too many requests."})");
        server.reply(200, finished(1));
        const Rows rows = valueOf(run(*server.open(account), Sql("SELECT 1")));
        QCOMPARE(rows[0].text("VALUE"), "false");
        QCOMPARE(rows[0].integer("N"), 42);
        QCOMPARE(rows.columns()[1].type, ResultColumn::Type::Number);
        QVERIFY(!rows[0].cell("Z"));
        QVERIFY(server.requests.last().startsWith("GET /api/v2/statements/h1?"));
        VERIFY_CONTAINS(server.requests.first(),
                        "X-Snowflake-Authorization-Token-Type: KEYPAIR_JWT");
    }

    void refusesTooManyRowsBeforeFetchingThem()
    {
        const TestAccount account;
        CannedServer server;
        server.reply(200, finished(5'000'001).replace("11}]", "11},{}]"));
        const Result<Rows> rows = QCoro::waitFor(run(*server.open(account), Sql("SELECT 1")));
        QCOMPARE(rows.error().message,
                 "The result has 5,000,001 rows, over the limit of 5,000,000.");
        QCOMPARE(server.requests.size(), 1);
    }

    void anErrorFromAPollIsNotRetried()
    {
        const TestAccount account;
        for (const auto &[status, code] : {std::pair(422, "000904"), std::pair(408, "000630")}) {
            CannedServer server;
            server.reply(202, stillRunning);
            server.reply(status,
                         QByteArray(R"({"statementHandle":"h1","message":"No.","code":"?"})")
                             .replace("?", code));
            const Error error = errorOf(run(*server.open(account), Sql("SELECT 1")));
            QCOMPARE(error.code, code);
            QVERIFY(!error.requestId.isEmpty());
            QCOMPARE(server.requests.size(), 2);
        }
    }

    void aShortResultIsNotPassedOffAsWhole()
    {
        const TestAccount account;
        for (const QByteArray &body :
             {finished(2), finished(1).replace("090001", "391908"), QByteArray("{}")}) {
            CannedServer server;
            server.reply(200, body);
            QVERIFY(!QCoro::waitFor(run(*server.open(account), Sql("SELECT 1"))));
        }
    }

    void refusesPastTheLimits()
    {
        const TestAccount account;
        CannedServer server;
        server.reply(200, finished(5'000'001));
        const auto workspace = server.open(account);
        VERIFY_CONTAINS(
            errorOf(run(*workspace, Sql("SELECT {}", Literal{QString(1'000'000, u'x')}))).message,
            "limit of 1.0 MB");
        QVERIFY(server.requests.isEmpty());
        VERIFY_CONTAINS(
            errorOf(workspace->account().listFiles({{named(inboxStage)}}, "", {}, {})).message,
            "limit of 5,000,000");
    }

    void streamsEveryPartition()
    {
        TestAccount account(4);
        QStringList staged;
        for (int i = 10; i < 21; ++i)
            account.stage(staged.emplace_back(QString("d/%1.csv").arg(i)));
        account.stage("other.csv");
        QStringList listed;
        int chunks = 0;
        valueOf(account.open()->account().listFiles({{named(inboxStage)}}, "d/",
                                                    [&](const QList<StagedFile> &files) {
                                                        ++chunks;
                                                        for (const StagedFile &file : files)
                                                            listed << file.path;
                                                    },
                                                    {}));
        QCOMPARE(listed, staged);
        QCOMPARE(chunks, 3);
    }

    void cancellingReachesTheServer()
    {
        TestAccount account;
        account.server().inject(
            {.kind = sandbox::Fault::Kind::Pending, .matching = "LIST", .delay = 10min});
        CancelScope scope;
        auto listing =
            account.open()->account().listFiles({{named(inboxStage)}}, "", {}, scope.token());
        QTRY_VERIFY(account.arrivals("/api/v2/statements/") > 0);
        scope.cancel();
        QCOMPARE(errorOf(std::move(listing)).kind, Error::Kind::Cancelled);
        QTRY_COMPARE(account.server().arrivals().last().status, 200);
        QTRY_COMPARE(account.arrivals("/cancel"), 1);
    }

    void scansHistoryPageByPage()
    {
        const TestAccount account;
        const auto page = [](const QString &complete, const QStringList &minutes) {
            const QString time = "2026-01-01T00:%1:00Z";
            QJsonArray files;
            for (const QString &minute : minutes)
                files << QJsonObject{
                    {"status", "LOADED"}, {"path", minute}, {"lastInsertTime", time.arg(minute)}};
            return QJsonDocument(QJsonObject{{"completeResult", complete},
                                             {"rangeEndTime", time.arg(minutes.last())},
                                             {"files", files}})
                .toJson();
        };
        const Instant since = *fromIso("2026-01-01T00:00:00Z");
        CannedServer server;
        server.reply(200, page("false", {"01", "02"}));
        server.reply(200, page("true", {"02", "03"}));
        QCOMPARE(valueOf(server.open(account)->account().snowpipe().loadHistoryScan(named(oddPipe),
                                                                                    since, {}))
                     .size(),
                 3);
        VERIFY_CONTAINS(server.requests[1],
                        "/v1/data/pipes/RAW.SALES.%22it%27s%20a.b%22/loadHistoryScan");
        VERIFY_CONTAINS(server.requests[1], "startTimeInclusive=2026-01-01T00%3A02%3A00.000Z");

        CannedServer stuck;
        stuck.reply(200, page("false", {"01"}));
        QVERIFY(!QCoro::waitFor(
            stuck.open(account)->account().snowpipe().loadHistoryScan(named(oddPipe), since, {})));
        QCOMPARE(stuck.requests.size(), 2);
    }
};

PIPEWRIGHT_TEST(SqlApiTest)

} // namespace pipewright::test

#include "SqlApiTest.moc"

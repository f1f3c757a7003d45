#include "app/sandbox/catalog/System.h"
#include "app/sandbox/load/Events.h"
#include "app/sandbox/load/Pipe.h"
#include "app/sandbox/statements/Execute.h"
#include "tests/fuzz/targets/Targets.h"

#include <QDir>
#include <QTemporaryDir>

namespace pipewright::sandbox {
namespace {

constexpr auto smallAccount = R"(
    CREATE WAREHOUSE COMPUTE_WH; CREATE USER ADMIN; GRANT ROLE ACCOUNTADMIN TO USER ADMIN;
    CREATE ROLE R; GRANT ROLE R TO USER ADMIN; CREATE DATABASE D; CREATE SEQUENCE Q;
    CREATE TABLE T (A NUMBER(10,2), B VARCHAR(8), C DATE); CREATE TABLE J (V VARIANT);
    CREATE FILE FORMAT F TYPE = JSON; CREATE STAGE I; CREATE STAGE S URL = 's3://b/';
    CREATE PIPE P AUTO_INGEST = TRUE AS COPY INTO T FROM @S/csv/ ON_ERROR = CONTINUE;
    CREATE PIPE PJ AUTO_INGEST = TRUE AS COPY INTO J FROM @S/json/ FILE_FORMAT = F)";

/// An account with no server and no threads. Each script starts from the same state.
class ScratchAccount
{
public:
    ScratchAccount() : m_account(m_folder.filePath("sandbox"), {})
    {
        m_account.clock.pinned = Instant(std::chrono::seconds(1'780'000'000));
        m_account.secretSeed = "seed";
        m_account.transact([this] {
            m_account.database.updateSchema();
            m_account.database.setSetting("stage secret", QString("secret"));
            m_account.catalog.reload();
            addSystemObjects(m_account);
            executeScript(m_account, m_admin, smallAccount);
            for (const auto &[url, content] : files())
                deliverFile(m_account, url, content, m_account.clock.now());
            loadQueuedFiles(m_account, Instant::max(), -1);
        });
    }

    void run(const QString &script, const QByteArray &file)
    {
        struct Undo {
        };
        try {
            m_account.transact([&] {
                for (const auto &[url, content] : files()) {
                    if (!m_account.files.find(url))
                        m_account.files.write(url, content, m_account.clock.now());
                }
                m_account.files.remove(ownFile);
                if (!file.isEmpty())
                    m_account.files.write(ownFile, file, m_account.clock.now());
                runEach(script);
                loadQueuedFiles(m_account, Instant::max(), -1);
                throw Undo();
            });
        } catch (const Undo &) {
            const QDir::Filters all = QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot;
            fuzz::require(QDir(m_folder.path()).entryList(all) == QStringList{"sandbox"},
                          "nothing is written beside the sandbox's folder");
        }
    }

private:
    static constexpr auto ownFile = "s3://b/x";

    static QList<std::pair<QString, QByteArray>> files()
    {
        return {{"s3://b/csv/a.csv", "1.5,one,2026-01-31\n2,,\nbad,two,x\n"},
                {"s3://b/json/a.json", R"({"a":1,"b":"x","c":[{"d":2.5},null]})"}};
    }

    /// A refusal is an SqlError. Any other exception is a finding.
    template <typename Work> static auto unlessRefused(Work work) -> decltype(work())
    {
        try {
            return work();
        } catch (const SqlError &error) {
            fuzz::require(error.code().size() == 6 && !error.message().isEmpty(),
                          "a refusal has a code and words");
            return {};
        }
    }

    void runEach(const QString &script)
    {
        Session session = m_admin;
        session.isDriver = script.size() % 2 == 0;
        for (const QString &sql : unlessRefused([&] { return splitStatements(script); })) {
            const ResultSet result =
                unlessRefused([&] { return executeStatement(m_account, session, sql); });
            for (const QList<Cell> &row : result.rows)
                fuzz::require(row.size() == result.columns.size(),
                              "a row has a cell for each column");
        }
    }

    struct Folder : QTemporaryDir {
        Folder() { fuzz::require(isValid() && QDir(path()).mkdir("sandbox"), "there is a folder"); }
    };

    Folder m_folder;
    Account m_account;
    Session m_admin{adminUser, adminRole, defaultWarehouse};
};

} // namespace
} // namespace pipewright::sandbox

/// Whatever follows a line of `---` is the content of the file `@S/x`.
void pipewright::fuzz::statements(const QByteArray &input)
{
    static sandbox::ScratchAccount account;
    const QByteArray divider = "\n---\n";
    const qsizetype end = (input + divider).indexOf(divider);
    account.run(QString::fromUtf8(input.left(end)), input.mid(end + divider.size()));
}

#include "tests/sandbox/Uploader.h"

#include <QDirIterator>

namespace pipewright::sandbox::test {

/// Beside the sandbox's folder lies `outside/x.csv`, which no request may read, change or add to.
class ConfinementTest : public QObject
{
    Q_OBJECT

    struct Scene : Uploader {
        Scene()
        {
            saveFile(outside + "/x.csv", "1,canary\n");
            (*this)->execute("CREATE STAGE X URL = 's3://b/'; CREATE FILE FORMAT F;"
                             "CREATE PIPE P AS COPY INTO T FROM @X;"
                             "CREATE PIPE Q AS COPY INTO T FROM @FILES");
            (*this)->stageFile("D.S.FILES", "in.csv", "2,inside\n");
            (*this)->stageFile("D.S.X", "in.csv", "2,inside\n");
            const QDir stages(dir() + "/stages");
            internal = stages.filePath(stages.entryList(QDir::Dirs | QDir::NoDotAndDotDot).first());
            for (const QString &folder : {internal, dir() + "/buckets/s3/b"}) {
                QFile::link(outside, folder + "/link");
                QFile::link(outside + "/x.csv", folder + "/x.csv");
            }
        }

        /// Every entry beside the sandbox's folder, with its content.
        QString surroundings() const
        {
            QStringList entries;
            for (QDirIterator all(QFileInfo(dir()).path(),
                                  QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot,
                                  QDirIterator::Subdirectories);
                 all.hasNext();) {
                QFile file(all.next());
                if (!file.fileName().startsWith(dir()))
                    entries << all.fileName() + ' '
                                   + (file.open(QIODevice::ReadOnly) ? file.readAll() : "");
            }
            entries.sort();
            return entries.join('|');
        }

        /// Ways to spell the outside folder, for a stage that lies `depth` folders down.
        QStringList ways(int depth) const
        {
            QStringList found{outside + '/', '/' + outside + '/', "link/", "./link/", ""};
            for (const QString up : {"../", "..//", "%2e%2e/", "..%2f", "%252e%252e%252f", "..\\\\",
                                     "\\x2e\\x2e\\x2f", "..\\0/", "．．/"})
                found << up.repeated(depth) + "outside/";
            return found;
        }

        const QString outside = QFileInfo(dir()).dir().filePath("outside");
        const QString untouched = "outside |x.csv 1,canary\n";
        QString internal;
    };

    static void tryStatements(Scene &scene, const QString &stage, const QString &way)
    {
        const QString file = '\'' + stage + '/' + way + "x.csv'";
        QCOMPARE(scene.rows("LIST " + file), "");
        QCOMPARE(scene.rows("REMOVE " + file), "");
        VERIFY_CONTAINS(scene.rows("COPY INTO T FROM " + file + " PURGE = TRUE"), "0 files");
        VERIFY_CONTAINS(
            scene.error("COPY INTO T FROM " + stage + " FILES = ('" + way + "x.csv') PURGE = TRUE"),
            "Remote file");
        QCOMPARE(scene.rows("SELECT * FROM TABLE(INFER_SCHEMA(FILE_FORMAT => 'F', LOCATION => "
                            + file + "))"),
                 "");
    }

private slots:
    void statementsFindNothingOutside()
    {
        Scene scene;
        // Plain dots and the links do lead there, for a program that follows them.
        for (const QString &path : QStringList{"/../../../outside/x.csv", "/link/x.csv", "/x.csv"})
            QVERIFY(QFile::exists(scene.internal + path));
        for (const auto &[stage, depth] : {std::pair("@D.S.FILES", 3), std::pair("@D.S.X", 4)}) {
            for (const QString &way : scene.ways(depth))
                tryStatements(scene, stage, way);
            scene->execute(QString("COPY INTO T FROM %1 PURGE = TRUE").arg(stage));
        }
        QCOMPARE(scene.rows("SELECT NAME FROM T"), "inside\ninside");
        scene->execute("DROP DATABASE D");
        QCOMPARE(scene.surroundings(), scene.untouched);
    }

    void pipesLoadNothingFromOutside()
    {
        Scene scene;
        for (const auto &[pipe, depth] : {std::pair("Q", 3), std::pair("P", 4)}) {
            const QString paths = scene.ways(depth).join("x.csv\n") + "x.csv\nin.csv";
            QCOMPARE(scene
                         .send(QString("/v1/data/pipes/D.S.%1/insertFiles").arg(pipe),
                               paths.toUtf8(), {{"Content-Type", "text/plain"}})
                         .status,
                     200);
            for (const QString &way : scene.ways(depth))
                QCOMPARE(
                    scene.rows(QString("ALTER PIPE %1 REFRESH PREFIX = '").arg(pipe) + way + "x'"),
                    "");
        }
        scene->settle();
        QCOMPARE(scene.rows("SELECT NAME FROM T"), "inside\ninside");
        QCOMPARE(scene.surroundings(), scene.untouched);
    }

    void transfersStayInside()
    {
        Scene scene;
        for (const QString &way : scene.ways(3)) {
            const QString folder = "'@D.S.FILES/" + way + '\'';
            QCOMPARE(scene.query("GET '@D.S.FILES/" + way
                                 + "x.csv' 'file:///'")["data"]["src_locations"],
                     QJsonArray());
            for (const char *name : {"x.csv", "new.csv"}) {
                // A name that only looks like a way out is an ordinary file in the stage.
                const QString outcome = scene.upload(name, "3,new\n", folder);
                QVERIFY2(outcome == "200" || outcome == "400 InvalidObjectName",
                         qPrintable(way + ' ' + outcome));
                scene->execute("REMOVE @FILES PATTERN = '.*(x|new).csv'");
            }
        }
        const Parcel parcel = Uploader::pack(scene.permit("a.csv"), "3,new\n");
        const QString download = scene.lookUp("@D.S.FILES/in.csv")["presignedUrls"][0].toString();
        for (const char *way :
             {"../../../outside/x.csv", "%2e%2e%2f%2e%2e%2f%2e%2e%2foutside/x.csv"}) {
            QCOMPARE(scene.deliver(
                         {QString(parcel.url).replace("a.csv", way), parcel.body, parcel.headers}),
                     "403 SignatureDoesNotMatch");
            QCOMPARE(scene.exchange("GET", QString(download).replace("in.csv", way)).status, 403);
        }
        QCOMPARE(scene.surroundings(), scene.untouched);
    }

    void aStagesUrlStaysInside()
    {
        Scene scene;
        for (const QString &url :
             QStringList{"s3://../../../outside/", "s3://b/../../../../outside/", "stages/../../",
                         "azure://a.blob.core.windows.net/../", "s3:///" + scene.outside,
                         "file://" + scene.outside, scene.outside}) {
            VERIFY_CONTAINS(scene.error("CREATE STAGE Y URL = '" + url + '\''), "invalid URL");
            VERIFY_CONTAINS(scene.error("ALTER STAGE X SET URL = '" + url + '\''), "invalid URL");
        }
        for (const QString &way : scene.ways(4)) {
            if (scene.error("CREATE OR REPLACE STAGE Y URL = 's3://b/" + way + "x'") == "no error")
                QCOMPARE(scene.rows("REMOVE @Y"), "");
            scene.error("CREATE OR REPLACE STAGE Y URL = 's3://b/" + way + "new/'");
        }
        QCOMPARE(scene.surroundings(), scene.untouched);
    }
};

PIPEWRIGHT_TEST(ConfinementTest)

} // namespace pipewright::sandbox::test

#include "ConfinementTest.moc"

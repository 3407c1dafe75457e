#include "tests/support/testing.hpp"

/// Stands in for each test that cannot be built without the Toolkit, so that its absence shows.
class NeedsToolkitTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_OUTSIDE_CI(false, "the CUDA Toolkit, 13.0 or later") }
};

QTEST_GUILESS_MAIN(NeedsToolkitTest)
#include "needs_toolkit_test.moc"

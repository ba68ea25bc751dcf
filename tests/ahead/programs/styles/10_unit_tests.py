# rounds: 4
# Checks of a model's answers, written for unittest.
import io
import unittest

from sdk import complete


class Answers(unittest.TestCase):
    def setUp(self):
        self.cities = ["Oslo", "Lima", "Pune", "Kiev"]

    def test_each_city(self):
        for city in self.cities:
            with self.subTest(city=city):
                answer = complete(f"Where is {city}?")
                self.assertIn("answer", answer)
                self.assertTrue(answer)


tests = unittest.defaultTestLoader.loadTestsFromTestCase(Answers)
print(unittest.TextTestRunner(io.StringIO()).run(tests).wasSuccessful())

from atonce import ai

print(ai.chat("sample"), ai.chat("sample"), ai.chat([{"role": "user", "content": "é"}], model="large", n=2))
print(list(ai.stream("a b")), ai.embed("abc", model="e"), ai.http("http://127.0.0.1:8080/page").text[-2:])
